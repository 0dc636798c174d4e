#pragma once

#include "ui/figures/tables.h"

#include <QWidget>

class QLabel;

namespace paceline {

/// A row of cards with a run's headline metrics, such as its throughput and loss.
///
/// A card never asks for less room than it did before, so that changing values don't move the row.
class TileRow : public QWidget {
public:
    TileRow();

    void display(const QList<Tile>& tiles);
    /// Lets the cards shrink again. Call it before showing another run, whose values may need less room.
    void forgetWidths() { neededWidths_.clear(); }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    /// The labels of one card, which show the members of a Tile.
    struct Card {
        QLabel* label = nullptr;
        QLabel* value = nullptr;
        QLabel* aside = nullptr;
        bool isOptional = false;
    };

    void addCard();
    /// Shares the row's width between the cards. If it is too narrow, optional cards are left out from the right,
    /// so that no value is cut off.
    void fitCards();

    QList<int> neededWidths_; ///< For each tile, the most pixels that its card has needed so far.
    std::vector<Card> cards_;
};

} // namespace paceline
