"""What many classes add to the window and the report."""

from modelacc_gui.analyses.classes.panels import CONFUSED, PER_CLASS
from modelacc_gui.analyses.lead import lead_sentence
from modelacc_gui.analyses.threshold.matrix import CONFUSION
from modelacc_gui.analyses.threshold.metrics_table import METRICS_TABLE, REPORTED_METRICS
from modelacc_gui.views.topic import TASK_TAB, Chapter, Topic, Workspace

_WORKSPACE = Workspace(
    key="classes",
    title="Classes",
    tab=TASK_TAB,
    lead=lead_sentence,
    rows="shown",
    left=(CONFUSION,),
    bottom=(PER_CLASS,),
    right=(METRICS_TABLE, CONFUSED),
    left_share=0.335,
    bottom_share=0.42,
    right_share=0.255,
)
_CHAPTER = Chapter(
    "classes", "Classes", (CONFUSION, REPORTED_METRICS, PER_CLASS, CONFUSED), for_each_model=True
)

CLASSES = Topic(
    needs=("has_top_label",),
    workspaces=lambda _: [_WORKSPACE],
    chapters=lambda _: [_CHAPTER],
)
