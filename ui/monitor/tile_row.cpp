#include "ui/monitor/tile_row.h"

#include "ui/widgets/parts.h"

namespace paceline {

TileRow::TileRow() {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(12);
}

void TileRow::display(const QList<Tile>& tiles) {
    while (std::ssize(labels_) < tiles.size()) {
        const auto [label, value, aside] = labels_.emplace_back(
            std::array<QLabel*, 3>{new ElidedLabel("muted"), makeLabel({}, "figure"), new ElidedLabel("muted")});
        value->setObjectName(QString("tile%1").arg(labels_.size() - 1));
        auto* card = new QWidget;
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        QVBoxLayout* content = makeCard(card);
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
        // By what it has to say, and never less than before, so that the cards come to rest.
        const int needed = std::max(label->fontMetrics().horizontalAdvance(tile.label),
                                    value->fontMetrics().horizontalAdvance(tile.value) +
                                        aside->fontMetrics().horizontalAdvance(tile.aside) + 8);
        auto* row = qobject_cast<QHBoxLayout*>(layout());
        row->setStretch(static_cast<int>(index), std::max(row->stretch(static_cast<int>(index)), (needed + 40) / 4));
    }
}

} // namespace paceline
