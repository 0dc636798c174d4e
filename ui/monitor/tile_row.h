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
    /// For another run, whose figures may need less room.
    void forgetWidths() { widths_.clear(); }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void fit();

    QList<int> widths_;
    std::vector<std::array<QLabel*, 3>> labels_;
};

} // namespace paceline
