#pragma once

#include "ui/figures/chart.h"
#include "ui/theme/theme.h"

#include <QWidget>

namespace paceline {

/// A one-line legend for a row of charts. It says what their marks mean, and which colour stands for which run or line.
/// Texts that don't fit are shortened, and its tool tip has them in full.
class ChartLegend : public QWidget {
public:
    /// A symbol and the text that explains it.
    struct Entry {
        QString text;
        QString colour = {};                          ///< The symbol is a dot of this colour.
        std::optional<ChartMark::Kind> markKind = {}; ///< If it is set, the symbol is that mark's, and not a dot.

        bool operator==(const Entry&) const = default;
    };

    explicit ChartLegend(const Theme& theme);
    void display(const QList<Entry>& entries);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    const Theme& theme_;
    QList<Entry> entries_;
};

} // namespace paceline
