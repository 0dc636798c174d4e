#include "ui/plots/chart_row.h"

#include "core/analysis/summary.h"
#include "ui/plots/metric_plot.h"
#include "ui/widgets/parts.h"

namespace paceline {

ChartRow::ChartRow(const Theme& theme) : theme_(theme), tuning_(new QTabBar) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(12);
    for (const auto& [kind, name] :
         {std::pair(ChartKind::Throughput, "throughputChart"), std::pair(ChartKind::Loss, "lossChart"),
          std::pair(ChartKind::Divergence, "divergenceChart")}) {
        QLabel* title = makeLabel({}, "heading");
        auto* note = new ElidedLabel("muted");
        connect(addPlot(kind, name, makeRow({title}, {note})), &MetricPlot::titled, this,
                [title, note](const QString& heading, const QString& aside) {
                    title->setText(heading);
                    note->setText(aside);
                });
    }
    static constexpr std::array kinds = {ChartKind::Shares, ChartKind::Anchor, ChartKind::Overhead};
    for (const QString& title : {tr("Shares"), tr("Anchor"), tr("Overhead")}) {
        tuning_->addTab(title);
    }
    tuning_->setObjectName("tuningTabs");
    tuning_->setAccessibleName(tr("What the fourth chart shows"));
    tuning_->setProperty("role", "heading");
    tuning_->setUsesScrollButtons(false);
    MetricPlot* plot = addPlot(kinds.front(), "tuningChart", makeRow({tuning_}));
    connect(tuning_, &QTabBar::currentChanged, plot,
            [plot](int tab) { plot->setKind(kinds.at(static_cast<size_t>(tab))); });
    connect(plot, &MetricPlot::titled, tuning_, [this](const QString& /*title*/, const QString& note) {
        tuning_->setTabToolTip(tuning_->currentIndex(), note);
    });
}

MetricPlot* ChartRow::addPlot(ChartKind kind, const char* name, QHBoxLayout* heading) {
    auto* card = new QWidget;
    auto* plot = plots_.emplace_back(new MetricPlot(kind, theme_));
    plot->setObjectName(name);
    QVBoxLayout* content = makeCard(card);
    content->addLayout(heading);
    content->addWidget(plot, 1);
    // Equal widths, whatever the headings are.
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    layout()->addWidget(card);
    connect(plot, &MetricPlot::zoomRequested, this, &ChartRow::zoomTo);
    connect(plot, &MetricPlot::pointed, this, [this](std::optional<double> step) {
        for (MetricPlot* each : plots_) {
            each->showCursor(step);
        }
    });
    return plot;
}

void ChartRow::display(const RunData* data) {
    if (std::exchange(data_, data) != data) {
        zoom_.reset();
    }
    plots_.back()->parentWidget()->setVisible(data != nullptr && isSelfTuning(*data));
    if (const bool anchored = data == nullptr || trainsInWindows(*data); tuning_->isTabVisible(1) != anchored) {
        tuning_->setTabVisible(1, anchored);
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
    // A little past the last step, so that a mark on it is whole.
    const double end = data_ != nullptr ? 1.015 * static_cast<double>(lastChartStep(*data_)) : 1;
    const auto [from, to] = zoom_.value_or(std::pair(0.0, end));
    for (MetricPlot* plot : plots_) {
        plot->display(data_, from, to);
    }
}

} // namespace paceline
