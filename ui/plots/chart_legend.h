#pragma once

#include "ui/figures/chart.h"
#include "ui/theme/theme.h"

#include <QWidget>

namespace paceline {

/// Says in one line what the charts' marks mean, or which colour is which run. Its tool tip has what doesn't fit.
class ChartLegend : public QWidget {
public:
    struct Entry {
        QString text;
        QString colour = {};
        std::optional<ChartMark::Kind> sign = {}; ///< In place of a dot of that colour.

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
