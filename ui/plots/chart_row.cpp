#include "ui/plots/chart_row.h"

#include "ui/plots/metric_plot.h"
#include "ui/widgets/parts.h"

namespace paceline {

ChartRow::ChartRow(const Theme& theme) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(12);
    for (const auto& [kind, name] :
         {std::pair(ChartKind::Throughput, "throughputChart"), std::pair(ChartKind::Loss, "lossChart"),
          std::pair(ChartKind::Divergence, "divergenceChart")}) {
        auto* card = new QWidget;
        QLabel* title = makeLabel({}, "heading");
        auto* note = new ElidedLabel("muted");
        auto* plot = new MetricPlot(kind, theme);
        plot->setObjectName(name);
        QVBoxLayout* layout = makeCard(card);
        layout->addLayout(makeRow({title}, {note}));
        layout->addWidget(plot, 1);
        row->addWidget(card, 1);
        plots_.push_back(plot);
        connect(plot, &MetricPlot::titled, this, [title, note](const QString& heading, const QString& aside) {
            title->setText(heading);
            note->setText(aside);
        });
        connect(plot, &MetricPlot::zoomRequested, this, &ChartRow::zoomTo);
        connect(plot, &MetricPlot::pointed, this, [this](std::optional<double> step) {
            for (MetricPlot* each : plots_) {
                each->showCursor(step);
            }
        });
    }
}

void ChartRow::display(const RunData* data) {
    if (std::exchange(data_, data) != data) {
        zoom_.reset();
    }
    redraw();
}

void ChartRow::zoomTo(double from, double to) {
    constexpr double fewestSteps = 4;
    const double last = data_ != nullptr ? static_cast<double>(lastChartStep(*data_)) : 0;
    const double width = std::max(fewestSteps, to - from);
    zoom_.reset();
    if (width < last) {
        const double start = std::clamp(from, 0.0, last - width);
        zoom_ = {start, start + width};
    }
    redraw();
}

void ChartRow::redraw() {
    const auto [from, to] =
        zoom_.value_or(std::pair(0.0, data_ != nullptr ? static_cast<double>(lastChartStep(*data_)) : 1.0));
    for (MetricPlot* plot : plots_) {
        plot->display(data_, from, to);
    }
}

} // namespace paceline
