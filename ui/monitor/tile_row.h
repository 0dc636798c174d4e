#pragma once

#include "ui/figures/tables.h"

#include <QWidget>

class QLabel;

namespace paceline {

/// A run's headline figures, a card each.
class TileRow : public QWidget {
public:
    TileRow();
    void display(const QList<Tile>& tiles);

private:
    std::vector<std::array<QLabel*, 3>> labels_;
};

} // namespace paceline
