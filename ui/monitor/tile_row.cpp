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
    for (qsizetype index = 0; index < std::ssize(labels_); ++index) {
        const auto [label, value, aside] = labels_[static_cast<size_t>(index)];
        const Tile tile = tiles.value(index);
        label->parentWidget()->setVisible(index < tiles.size());
        label->setText(tile.label);
        value->setText(tile.value);
        aside->setText(tile.aside);
        aside->setVisible(!tile.aside.isEmpty());
        // Cards share the row by what they have to say, in coarse steps, so that changing figures rarely move them.
        const auto widthOf = [](const QLabel* text) { return text->fontMetrics().horizontalAdvance(text->text()); };
        const int needed = std::max(widthOf(label), widthOf(value) + (tile.aside.isEmpty() ? 0 : widthOf(aside) + 8));
        static_cast<QHBoxLayout*>(layout())->setStretch(static_cast<int>(index), (needed + 32) / 8);
    }
}

} // namespace paceline
