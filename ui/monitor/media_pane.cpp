#include "ui/monitor/media_pane.h"

#include "ui/widgets/parts.h"

#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QPainter>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QShortcut>

namespace paceline {

/// Shows one image as large as it fits.
class FittedImageView : public QWidget {
public:
    void display(const QImage& image) {
        image_ = image;
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        if (!image_.isNull()) {
            QImage fitted = fittedImage(image_, size() * devicePixelRatioF());
            fitted.setDevicePixelRatio(devicePixelRatioF());
            QPainter(this).drawImage(QPointF((width() - fitted.deviceIndependentSize().width()) / 2, 0), fitted);
        }
    }

private:
    QImage image_;
};

MediaPane::MediaPane(const Theme& theme)
    : grid_(new MediaGrid(theme, model_)), filters_(new QWidget), nameChoice_(new QComboBox),
      stepChoice_(new QComboBox), detail_(new QWidget), detailTitle_(new ElidedLabel("muted")),
      detailText_(new QPlainTextEdit), detailImage_(new FittedImageView) {
    setObjectName("mediaPane");
    setUpFilters();
    setUpDetail(theme);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 4, 0, 4);
    layout->setSpacing(8);
    layout->addWidget(grid_, 2);
    layout->addWidget(detail_, 1);

    connect(grid_->selectionModel(), &QItemSelectionModel::selectionChanged, this, &MediaPane::showSelectedCell);
    connect(grid_, &MediaGrid::copyRequested, this, &MediaPane::copyCurrentCell);
    new QShortcut(QKeySequence::Cancel, this, grid_, &MediaGrid::clearSelection, Qt::WidgetWithChildrenShortcut);
}

MediaPane::~MediaPane() {
    // The grid refers to the model, and Qt would delete it only after that member has gone.
    delete grid_;
}

void MediaPane::setUpFilters() {
    constexpr int nameChoiceLetters = 16;
    nameChoice_->setObjectName("mediaNames");
    nameChoice_->setAccessibleName(tr("Which names are shown"));
    nameChoice_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    nameChoice_->setMinimumContentsLength(nameChoiceLetters);
    stepChoice_->setObjectName("mediaSteps");
    stepChoice_->setAccessibleName(tr("Which steps are shown"));
    stepChoice_->addItem(tr("All steps"), false);
    stepChoice_->addItem(tr("First and latest"), true);
    filters_->setLayout(makeRow({}, {nameChoice_, stepChoice_}));
    filters_->layout()->setContentsMargins({});
    for (QComboBox* choice : {nameChoice_, stepChoice_}) {
        choice->setProperty("role", "slim");
        connect(choice, &QComboBox::currentIndexChanged, this, &MediaPane::fillGrid);
    }
}

void MediaPane::setUpDetail(const Theme& theme) {
    QPushButton* copy = makeButton(tr("Copy"), "copyMedia", "link");
    QPushButton* close = makeIconButton(theme.icon("remove"), tr("Close"), "closeMedia");
    detailText_->setObjectName("mediaText");
    detailText_->setAccessibleName(tr("The whole text"));
    detailText_->setReadOnly(true);
    detailText_->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    detailText_->setTabChangesFocus(true);
    detailImage_->setObjectName("mediaImage");
    detailImage_->setAccessibleName(tr("The whole image"));
    detail_->setProperty("role", "inspector");
    detail_->setAttribute(Qt::WA_StyledBackground);
    detail_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* layout = new QVBoxLayout(detail_);
    layout->setContentsMargins(12, 4, 8, 8);
    layout->setSpacing(4);
    layout->addLayout(makeRow({detailTitle_}, {copy, close}));
    layout->addWidget(detailText_, 1);
    layout->addWidget(detailImage_, 1);
    detail_->hide();
    connect(copy, &QPushButton::clicked, this, &MediaPane::copyCurrentCell);
    connect(close, &QPushButton::clicked, grid_, &MediaGrid::clearSelection);
}

void MediaPane::display(const RunData* data) {
    Revision revision;
    if (data != nullptr) {
        revision = {data->directory().path(), data->mediaRevision(), data->state().firstSteps};
    }
    if (revision == revision_) {
        return;
    }
    revision_ = revision;
    media_.clear();
    title_.clear();
    if (data != nullptr) {
        run_ = data->directory();
        media_ = data->media();
        title_ = media_.empty() ? QString() : mediaTitle(*data, media_);
    }
    fillNameChoice();
    fillGrid();
}

void MediaPane::fillNameChoice() {
    constexpr qsizetype maxCaptionLength = 60;
    bool isCurrent = nameChoice_->count() == std::ssize(media_) + 1;
    for (int index = 1; isCurrent && index < nameChoice_->count(); ++index) {
        isCurrent = nameChoice_->itemData(index).toString() == media_[static_cast<size_t>(index) - 1].name;
    }
    if (isCurrent) {
        return;
    }
    const QSignalBlocker blocker(nameChoice_);
    const QVariant chosenName = nameChoice_->currentData();
    nameChoice_->clear();
    nameChoice_->addItem(tr("All names"), QString());
    for (const MediaSeries& series : media_) {
        nameChoice_->addItem(withVisibleControls(series.name.left(maxCaptionLength)).simplified(), series.name);
    }
    nameChoice_->setCurrentIndex(std::max(0, nameChoice_->findData(chosenName)));
    nameChoice_->setVisible(media_.size() > 1);
}

void MediaPane::fillGrid() {
    if (!run_ || !isVisible()) {
        return;
    }
    // The newest step stays in view, unless the user has scrolled away from it or is reading a cell.
    const QScrollBar* bar = grid_->verticalScrollBar();
    const bool followsEnd = bar->value() == bar->maximum() && !grid_->selectionModel()->hasSelection();
    model_.display(
        *run_, media_,
        {.name = nameChoice_->currentData().toString(), .onlyFirstAndLatest = stepChoice_->currentData().toBool()});
    grid_->fitCells();
    if (followsEnd) {
        grid_->scrollToBottom();
    }
    showSelectedCell();
}

void MediaPane::showEvent(QShowEvent* /*event*/) {
    fillGrid();
}

void MediaPane::showSelectedCell() {
    const QModelIndex cell = grid_->selectionModel()->selectedIndexes().value(0);
    const MediaPlace* place = model_.placeAt(cell);
    detail_->setVisible(place != nullptr);
    if (place == nullptr) {
        placeInDetail_.reset();
        return;
    }
    if (placeInDetail_ == *place) {
        return; // Setting the text again would lose the user's selection in it.
    }
    placeInDetail_ = *place;
    const MediaContent content = model_.contentAt(cell);
    const QString step = model_.headerData(cell.row(), Qt::Vertical, Qt::DisplayRole).toString();
    const QString name = model_.headerData(cell.column(), Qt::Horizontal, Qt::DisplayRole).toString();
    detailTitle_->setText(step + " · " + name);
    detailTitle_->setToolTip(plainToolTip(name));
    detailText_->setPlainText(content.text);
    detailText_->setVisible(content.image.isNull());
    detailImage_->display(content.image);
    detailImage_->setVisible(!content.image.isNull());
}

void MediaPane::copyCurrentCell() {
    const MediaContent content = model_.contentAt(grid_->currentIndex());
    if (!content.image.isNull()) {
        QGuiApplication::clipboard()->setImage(content.image);
    } else if (!content.text.isEmpty()) {
        QGuiApplication::clipboard()->setText(content.text);
    }
}

} // namespace paceline
