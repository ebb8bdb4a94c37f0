"""What the preset `pretrained` needs on this computer, with a button if that is only a download."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from cresceptron import pretrained
from cresceptron_app.console import theme
from cresceptron_app.console.tasks.outlining import Outlining

GAIN = "The preset “pretrained” finds whole kinds from a few examples, and outlines from one click."
MEGABYTES = sum(model.megabytes for model in pretrained.MODELS)


class PretrainedOffer(QWidget):
    def __init__(self, outlining: Outlining) -> None:
        super().__init__()
        self.text = theme.label(muted=True, wrap=True)
        self.download = QPushButton(f"Download the models ({MEGABYTES} MB)", autoDefault=False)
        self.download.clicked.connect(outlining.download)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.text)
        layout.addWidget(self.download)
        outlining.downloaded.connect(self._refresh)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        lacking, installed = bool(pretrained.lack()), pretrained.installed()
        needs = "It needs two models." if lacking else "Its models are here, so new projects start with it."
        if not installed:
            needs = "It needs PyTorch and two models: run “python3 packaging/launch.py pretrained”."
        self.text.setText(f"{GAIN} {needs}")
        self.download.setVisible(lacking and installed)
