"""One model's scores, thresholds and costs."""
