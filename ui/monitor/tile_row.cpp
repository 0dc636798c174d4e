#include "ui/monitor/tile_row.h"

#include "ui/widgets/parts.h"

#include <numeric>

namespace paceline {
namespace {

// These are in pixels.
constexpr int tileSideMargin = 12;
constexpr int tileAsideGap = 8;
constexpr int minTileWidth = 120;

} // namespace

TileRow::TileRow() {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(8);
}

void TileRow::addCard() {
    const Card card{
        .label = new ElidedLabel("muted"), .value = makeLabel({}, "figure"), .aside = new ElidedLabel("muted")};
    card.value->setObjectName(QString("tile%1").arg(cards_.size()));
    cards_.push_back(card);

    auto* frame = new QWidget;
    frame->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QVBoxLayout* content = makeCard(frame);
    content->setContentsMargins(tileSideMargin, 8, tileSideMargin, 4);
    content->setSpacing(0);
    content->addWidget(card.label);
    content->addLayout(makeRow({card.value}, {card.aside}));
    layout()->addWidget(frame);
}

void TileRow::display(const QList<Tile>& tiles) {
    while (std::ssize(cards_) < tiles.size()) {
        addCard();
    }
    neededWidths_.resize(tiles.size());
    for (qsizetype index = 0; index < tiles.size(); ++index) {
        Card& card = cards_[static_cast<size_t>(index)];
        const Tile& tile = tiles[index];
        card.label->setText(tile.label);
        card.value->setText(tile.value);
        card.aside->setText(tile.aside);
        card.aside->setVisible(!tile.aside.isEmpty());
        card.isOptional = tile.isOptional;

        const int asideWidth = tile.aside.isEmpty() ? 0 : card.aside->sizeHint().width() + tileAsideGap;
        const int textWidth = std::max(card.label->sizeHint().width(), card.value->sizeHint().width() + asideWidth);
        neededWidths_[index] = std::max({neededWidths_[index], textWidth + 2 * tileSideMargin, minTileWidth});
    }
    fitCards();
}

void TileRow::resizeEvent(QResizeEvent* /*event*/) {
    fitCards();
}

void TileRow::fitCards() {
    QList<int> widths = neededWidths_;
    const qsizetype gaps = layout()->spacing() * (widths.size() - 1);
    for (qsizetype index = widths.size() - 1; index >= 0; --index) {
        const bool isTooWide = std::accumulate(widths.begin(), widths.end(), 0) + gaps > width();
        if (isTooWide && cards_[static_cast<size_t>(index)].isOptional) {
            widths[index] = 0;
        }
    }
    for (int index = 0; index < std::ssize(cards_); ++index) {
        layout()->itemAt(index)->widget()->setVisible(widths.value(index) > 0);
        static_cast<QHBoxLayout*>(layout())->setStretch(index, widths.value(index));
    }
}

} // namespace paceline
