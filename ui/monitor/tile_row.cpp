#include "ui/monitor/tile_row.h"

#include "ui/widgets/parts.h"

namespace paceline {

TileRow::TileRow() {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(8);
}

void TileRow::display(const QList<Tile>& tiles) {
    while (std::ssize(labels_) < tiles.size()) {
        const auto [label, value, aside] = labels_.emplace_back(
            std::array<QLabel*, 3>{new ElidedLabel("muted"), makeLabel({}, "figure"), new ElidedLabel("muted")});
        value->setObjectName(QString("tile%1").arg(labels_.size() - 1));
        auto* card = new QWidget;
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        QVBoxLayout* content = makeCard(card);
        content->setContentsMargins(12, 8, 12, 4);
        content->setSpacing(0);
        content->addWidget(label);
        content->addLayout(makeRow({value}, {aside}));
        layout()->addWidget(card);
    }
    widths_.resize(tiles.size());
    for (qsizetype index = 0; index < tiles.size(); ++index) {
        const auto [label, value, aside] = labels_[static_cast<size_t>(index)];
        const Tile& tile = tiles[index];
        label->setText(tile.label);
        value->setText(tile.value);
        aside->setText(tile.aside);
        aside->setVisible(!tile.aside.isEmpty());
        // A card never asks for less than before, so that changing figures don't move the row.
        const auto widthOf = [](const QLabel* text) { return text->sizeHint().width(); };
        const int needed = std::max(widthOf(label), widthOf(value) + (tile.aside.isEmpty() ? 0 : widthOf(aside) + 8));
        widths_[index] = std::max({widths_[index], needed + 24, 120});
    }
    fit();
}

void TileRow::resizeEvent(QResizeEvent* /*event*/) {
    fit();
}

/// Rather than cut figures short, it leaves out those that a chart has too: the anchor, then the accuracy.
void TileRow::fit() {
    constexpr qsizetype anchor = 5;
    constexpr qsizetype accuracy = 3;
    QList<int> widths = widths_;
    for (const qsizetype spare : {anchor, accuracy}) {
        const auto wanted =
            std::accumulate(widths.begin(), widths.end(), 0) + layout()->spacing() * (widths.size() - 1);
        if (wanted > width() && spare + 1 < widths.size()) {
            widths[spare] = 0;
        }
    }
    for (int index = 0; index < std::ssize(labels_); ++index) {
        layout()->itemAt(index)->widget()->setVisible(widths.value(index) > 0);
        static_cast<QHBoxLayout*>(layout())->setStretch(index, widths.value(index));
    }
}

} // namespace paceline
