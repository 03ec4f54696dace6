"""What column names mean in the tools that write predictions. Extend the tables here.

A pattern must match the whole name, written as lower-case words joined by single spaces:
`.pred_class` is "pred class" and `rowIndex` is "row index".
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache

TRUTH = (  # Best first.
    r"y ?true|true y|(ground ?)?truth|gt|obs|observed|actuals?|gold( label)?|y (test|obs|actual)"
    r"|(true|actual|real|observed) (labels?|class|values?|target|outcome)|labels? true"
    r"|(valor|clase|classe|etiqueta|rotulo|y) (real|verdader[oa]|verdadeir[oa]|observad[oa])|"
    r"observado"
    r"|(valeur|classe) (reelle|observee|vraie)|vraie (valeur|classe)|reel|observe|verite( terrain)?"
    r"|ist( ?wert)?|tatsachlich(er wert|e klasse)?|wahrer wert|beobachtet"
    r"|факт|истина|(фактическ|истинн|реальн)\w+( (значени[ея]|классы?|метк[аи]))?"
    r"|(真实|实际|実測|実績|実際|正解|真)( (值|値|标签|类别|ラベル))?",
    r"labels?|target|y|label value|true|y val|y valid|label ids?",
    r"expected|class|outcome|reference|real"
    r"|clase|classe|klasse|etiqueta|rotulo|класс|метка|标签|类别|ラベル",
    r"(?!.*\b(pred\w*|scored?|prob\w*|rate|id|positive|negative)\b).*\b(true|actual|truth|target|"
    r"label)\b.*",
)
MAYBE_TRUTH = (
    r"response|(.* )?(target|labels?|outcome|class|result)( .*)?|answer( .*)?"
    r"|(is )?(churn(ed)?|fraud|default(ed)?|survived|spam|attrition|diagnosis|sentiment)"
)
"""Features are called so too."""

PREDICTION_WORDS = {
    *("pred", "preds", "predict", "predicted", "prediction", "predictions", "ypred", "yhat"),
    *("hat", "fitted", "forecast", "forecasted", "forecasts", "estimate", "output", "oof"),
    *("response", "assigned", "scored"),  # mlr3, ML.NET, Azure ML
    *("prediccion", "predicho", "predicha", "pronostico", "estimado", "previsto", "prevista"),
    *("previsao", "predito", "predita", "predicao"),
    *("predit", "predite", "prevu", "prevue", "prevision"),
    *("vorhersage", "vorhergesagt", "vorhergesagte", "vorhergesagter", "prognose"),
    *(
        "прогноз",
        "предсказание",
        "предсказанное",
        "предсказанный",
        "предсказанные",
        "предсказания",
        "прогнозы",
    ),
    *("预测", "予測"),
    *("predizione", "previsione", "voorspelling", "predykcja", "tahmin", "prediksi"),
    *("예측", "예측값"),
}
PROBABILITY_WORDS = {
    *("p", "pr", "prob", "probs", "proba", "probas", "probability", "probabilities", "phat"),
    *("confidence", "conf", "posterior", "propensity", "likelihood", "softmax"),
    *("probabilidad", "probabilidade", "probabilite", "wahrscheinlichkeit"),
    *("probabilita", "probabilitas", "확률"),
    *("вероятность", "概率", "確率"),
}
SCORE_WORDS = {"score", "scores", "logit", "logits", "margin", "decision", "risk"}
FILLER_WORDS = {
    *("y", "label", "labels", "class", "for", "of", "value", "function", "test", "raw", "max"),
    *("idx", "valor", "valeur", "wert", "clase", "classe", "klasse", "значение", "класс"),
    "значения",
    *("值", "値", "标签", "类别", "ラベル"),
}
# These also name features, so they count only when the name holds nothing else.
WEAK_WORDS = {
    *("response", "assigned", "scored", "output", "estimate", "decision", "risk", "margin", "hat"),
}
_ALGORITHMS = (
    r"model|clf|classifier|regressor|baseline|champion|challenger|ensemble|blend|stack(ed|ing)?"
    r"|lr|logreg|logistic|linear|glm|glmnet|gam|ols|ridge|lasso|elasticnet|enet|lda|qda|nb|bayes"
    r"|knn|svm|svc|svr|dt|tree|cart|rf|forest|randomforest|gbm?|gbdt|gbr|xgb|xgboost|lgbm?|lightgbm"
    r"|catboost|adaboost|boost(ed|ing)?|mlp|a?nn|dnn|nnet|neural|cnn|rnn|lstm|gru|bert|resnet"
    r"|transformer|s?arimax?|ets|prophet|naive|persistence|e?garch|holt|extra ?trees|tabnet|vgg"
    r"|(ro|de|distil|al|mobile)berta?|gpt|llama|(efficient|dense|mobile)net|vit"
    r"|automl|xlnet|fasttext|electra|claude|gemini|gemma|mi[sx]tral|qwen|deepseek"
)
ALGORITHM = rf".*\b({_ALGORITHMS})\b.*"
_IN_AN_ALGORITHMS_NAME = (
    rf"{_ALGORITHMS}|regression|random|decision|gradient|net(work)?|elastic|light|ada|cat|extra"
    r"|trees|auto|seasonal|gaussian|weighted|final|tuned|best|\w{1,2}|\d+"
)
ABOUT_AN_ERROR = (
    r".*\b(err|errors?|resid|residuals?|diff|difference|abs|ape|correct|misclassified|shap"
    r"|erreur|erro|fehler|residuo?|ошибка|误差|誤差)\b.*"
    r"|(is )?(true|false) (positive|negative)"
)
RIGHT_OR_WRONG = r"(is )?(correct|right|wrong|match(es)?)"
DERIVED = r".*\b(cum|cumsum|cumulative|scaled|norm|normali[sz]ed|standardi[sz]ed)\b.*"
PAST_VALUE = r"lag|lagged|prev|previous|rolling"
NOT_A_MODEL = (
    rf"{ABOUT_AN_ERROR}|.*\b(lower|upper|ci|std|sd|se|deviation|variance|var|entropy|threshold"
    r"|cutoff|rank|decile|percentile|bucket|band|type|pvalue|loss|version|time|timestamp|date|year"
    rf"|{PAST_VALUE}|second|third|runner|top [2-9])\b.*|(.* )?(low|high)|p value"
    r"|.+ (low?|hi|high) \d\d|param .*|.*\b(interval|pi) width|in (pred|prediction) set"
    r"|(.* )?(z|t|f 1|r 2|accuracy|auc|precision|recall) score"
)
"""Such things can also be predicted, so a word that the truth's name shares does not count."""
ATTRIBUTE = r"sex|gender|(fe)?male|age|(is|has) .*"
"""What describes a case, and is seldom a model's name."""

ID = (  # Best first.
    r"id|row ?(id|ids|index|number|no)?|instance|inst|uuid|guid|key",
    r".* (id|uuid)|id .*|point|sample|case|index|idx|filename|file",
    r"unnamed( \d+)*|index level \d+",
)
FOLD = r"(cv |outer |k ?)?folds?( id| no| number| index)?|resample|cv( split)?"
FOLD_VALUE = r"(?i)(fold|resample|bootstrap)[ _]?\d+.*"
MODEL_COLUMN = (
    r"(model[oe]?|modell|learner|algo(rithm)?|classifier|estimator|method|framework|approach"
    r"|architecture|system|predictor|regressor)( name| id| version| type)?"
    r"|wflow id|config|variable|forecaster|forecast (type|model|method)"
)
WEIGHT = r"(sample|sampling|case|row|instance|survey) (weights?|wts?)|weights"
COUNT = r"(row|case) count|n rows|num rows"
# These are weights and counts only in a table that holds no other features.
MAYBE_WEIGHT = r"weight|w"
MAYBE_COUNT = r"count|counts|n|cnt"
# These are counts only in a table that is plainly grouped: labels alone, and no row twice.
GROUP_SIZE = r"size|len|freq|frequency"

DATASET = (
    r"((test|eval|evaluation|downstream) )?data ?sets?( name| id| test)?|data|task( id| name)?"
    r"|problem|benchmark|corpus"
)
ROUND_WORDS = r"round|run|rep|repeat|repetition|replicate|boot|bootstrap|seed|trial|iteration"
ROUND = rf"({ROUND_WORDS})( id| no| number)?"
REPEAT = rf"epoch|attempt|try|sample( (idx|index|no|number))?|completion id|{ROUND}"
"""What numbers the tries at one item."""
TRUE_VALUE = r"f|fx|f x|f true|true (f|function|mean)|signal|noiseless"
LOWER_IS_BETTER = (
    r"(?!((mean|split \d+) test )?neg )(1 \D.*|.*\b(false .*|fnr|err|errors?|loss"
    r"|logloss|(n?r?mse|mae|[sw]?mape)s?|wape|mase|r?msle|brier|ece|deviance|cost(?! complexity)"
    r"|[ab]icc?|latency|perplexity|wer|cer|misclassification|fpr|regret)\b.*)"
)
HIGHER_IS_BETTER = (
    r"roc|sens|spec|((mean|split \d+) test )?neg .*|(?!1 ).*\b(acc|accurac(y|ies)|auc(s|roc|pr)?"
    r"|auroc|auprc|f 1|f (beta|score|measure)|precision|recall|r 2|rsq|r ?squared|mcc|kappa|dice"
    r"|fitness|m?iou|meteor|rouge|chrf|mrr|psnr|ssim|pearson|spearman|coherence|silhouette"
    r"|sensitivity|specificity|bleu|ndcg|m ap|m?ap \d+|(test|val|valid|validation|cv) score)\b.*"
    r"|(.* )?ep rew mean|eval(uation)? (reward|return)"
)
ENTITY = (
    r"(patient|pat|subject|subj|participant|person|individual|customer|cust|client|user|"
    r"member|account"
    r"|household|student|speaker|donor|animal|borrower|paciente|cliente|kunde)( (id|no|num|"
    r"number|nb?r|key|code))?"
    r"|mrn|pid( (no|num))?|usubjid|(group|cluster) id"
)
ANY_ID = r".* (id|uuid)|id .*"
CATEGORY_ID = (
    r".*\b(class|label|category|type|region|country|state|city|segment|model|fold|channel|gender|"
    r"sex|status)\b.*"
)
_TRUE_WORDS = {
    *("true", "actual", "actuals", "truth", "groundtruth", "real", "observed", "obs", "gold", "gt"),
    *("experimental", "expt", "realized", "realised"),
    *("measured", "reel", "reelle", "reales", "observado", "ist"),
    *("факт", "真实", "实际", "実測", "実績"),
    *("reale", "werkelijk", "gercek", "aktual", "sebenarnya", "asli", "실제", "실제값"),
}
_GIVEN_BY_PEOPLE = r"(manual|human|expert|expected) .+|.+ (manual|human|expert)|human"
_HAS_A_TRUTH = r"(is|was) measured|has (ground )?(truth|actuals?)"
_GREATER_THAN = r".+ gt \d.*"
TRUTH_WORDS = _TRUE_WORDS | {"outcome", "target"}
"""Beside a subject, as in real_price, these mark the truth of that subject."""
DETECTORS_SCORE = r"(anomaly|outlier|novelty) scores?"
RATE_WORDS = r"pd|ctr|pctr|cvr"
"""A field's own word for a probability. It counts only if the values are probabilities."""
RATE_NAMES = rf"(.* )?({RATE_WORDS})( .*)?"
UNSPACED_WORDS = re.compile(
    "(真实|实际|预测|概率|标签|类别|実測|実績|実際|正解|予測|確率|ラベル|[值値]$)"
)
"""Chinese and Japanese put no space between words."""
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=Pred|Prob|True|Classifier|Regressor)")
"""As in rowIndex and SVMPred. XGBoost is one word."""
_RUN_TOGETHER = re.compile(r"\b(predicted|pred|true|actual)(class|label|value|prob)", re.IGNORECASE)
_LONGEST_USUAL_NAME = 40
_LATIN_ACCENTS = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")


@lru_cache(maxsize=20_000)
def words(name: str) -> tuple[str, ...]:
    spaced = UNSPACED_WORDS.sub(r" \1 ", _WORD_START.sub(" ", name))
    spaced = _RUN_TOGETHER.sub(r"\1 \2", spaced)
    plain = _LATIN_ACCENTS.sub("", unicodedata.normalize("NFD", spaced.casefold()))
    # The p of a code such as RAC1P or 1080p is no word of its own, and means no probability.
    return tuple(re.findall(r"[^\W\d_]+|\d+(?:p(?![^\W_]))?", unicodedata.normalize("NFC", plain)))


@lru_cache(maxsize=20_000)
def _phrase(name: str) -> str:
    return " ".join(words(name))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """`re` has a cache too, but asking it takes longer than a match."""
    return re.compile(pattern)


def named(name: str, pattern: str) -> bool:
    return _compiled(pattern).fullmatch(_phrase(name)) is not None


@lru_cache(maxsize=50_000)
def rank_of(name: str, patterns: tuple[str, ...]) -> int | None:
    return next((rank for rank, pattern in enumerate(patterns) if named(name, pattern)), None)


@lru_cache(maxsize=20_000)
def stem(name: str) -> tuple[str, ...]:
    """What is left of a name without its conventional words: it tells models apart."""
    conventional = PREDICTION_WORDS | PROBABILITY_WORDS | SCORE_WORDS | FILLER_WORDS
    return tuple(word for word in words(name) if word not in conventional)


def says(name: str, vocabulary: set[str]) -> bool:
    found = vocabulary.intersection(words(name))
    return bool(found - WEAK_WORDS or (found and not stem(name)))


@lru_cache(maxsize=20_000)
def is_model_name(name: str) -> bool:
    return says(name, PREDICTION_WORDS | PROBABILITY_WORDS | SCORE_WORDS)


@lru_cache(maxsize=20_000)
def subject_of(truth: str) -> frozenset[str]:
    """What a truth's name says that it is the truth of."""
    return frozenset(words(truth)) - TRUTH_WORDS - FILLER_WORDS - {"is", "has"}


@lru_cache(maxsize=20_000)
def twin_of(name: str) -> tuple[str, ...]:
    """What a truth's name and its own prediction's have in common."""
    return tuple(word for word in words(name) if word not in _TRUE_WORDS | PREDICTION_WORDS)


def is_about(output: str, truth: str) -> bool:
    """Whether an output's name holds the truth's subject, as flow_pred holds flow."""
    subject = subject_of(truth)
    return bool(subject) and subject <= set(words(output))


def without_subject(name: str, truth: str) -> str:
    """churn_risk, beside the truth churn, is simply a risk."""
    if not is_about(name, truth):
        return name
    return " ".join(word for word in words(name) if word not in subject_of(truth))


@lru_cache(maxsize=20_000)
def says_output(name: str) -> bool:
    """More plainly than a score does, since a truth can be one. The p of logP says nothing."""
    if says(name, PREDICTION_WORDS):
        return True
    is_probable = says(name, PROBABILITY_WORDS - {"p", "pr"} if stem(name) else PROBABILITY_WORDS)
    return is_probable and TRUTH_WORDS.isdisjoint(words(name)[-1:])


def sounds_like_a_model(name: str) -> bool:
    """A bare score does, and credit_score does not."""
    is_bare = is_model_name(name) and not stem(name)
    return is_bare or says_output(name) or named(name, ALGORITHM)


def is_plain_prediction(name: str) -> bool:
    return says(name, PREDICTION_WORDS - WEAK_WORDS) and not stem(name)


@lru_cache(maxsize=20_000)
def says_truth(name: str) -> bool:
    """prob_true is the probability of the class true."""
    if says(name, PREDICTION_WORDS | PROBABILITY_WORDS - {"p", "pr"}):
        return False
    if named(name, _GREATER_THAN) or "|" in name:  # P(age|True) is a conditional probability.
        return False
    if named(name, _HAS_A_TRUTH):
        return False
    if named(name, _GIVEN_BY_PEOPLE):
        return True
    return rank_of(name, TRUTH[:1]) is not None or not _TRUE_WORDS.isdisjoint(words(name))


def is_algorithm(name: str) -> bool:
    """Random Forest is one, and forest_cover is not."""
    own = words(name)
    # Capitals inside a name, as in RoBERTa, do not always start words.
    if re.fullmatch(_ALGORITHMS, "".join(own)):
        return True
    return named(name, ALGORITHM) and all(re.fullmatch(_IN_AN_ALGORITHMS_NAME, w) for w in own)


def is_known_name(name: str) -> bool:
    """Whether a cell reads like a column name, which helps to find the header."""
    return rank_of(name, TRUTH[:3] + ID[:1]) is not None or (is_model_name(name) and not stem(name))


def has_truth_and_output(cells: Sequence[str]) -> bool:
    """As a header with Actual Price and Predicted Price has."""
    short = [cell for cell in cells if len(cell) <= _LONGEST_USUAL_NAME]
    truths = set(map(twin_of, filter(says_truth, short)))
    return any(twin_of(cell) in truths for cell in short if says(cell, PREDICTION_WORDS))


def higher_is_better(name: str) -> bool | None:
    lower = named(name, LOWER_IS_BETTER)
    higher = named(name, HIGHER_IS_BETTER)
    return None if lower == higher else higher


def far_end_of(score: str) -> str:
    """Where each row is a bin of scores, the column that says how far the bin reaches."""
    return f"{score} (far end of bin)"


ROW_INDEX = r"index|idx|unnamed( \d+)*|index level \d+|level \d+"
"""What a data frame's own row labels are called once they are written out."""

ANSWER = (
    r"(model |generated |llm )?(answer|response|output|completion|generation|predictions?)( text)?"
)
QUESTION = r"(user )?(input|prompt|question|query|instruction)( text)?|problem"
COST = r"(total )?(cost|price)( usd| eur| in usd)?|usd"
LATENCY = (
    r"(latency|duration|elapsed|(response|total|wall) time)( in)?( m?s| sec| seconds)?|seconds"
)
