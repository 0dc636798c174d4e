#include "ui/plots/chart_row.h"

#include "core/analysis/summary.h"
#include "ui/plots/metric_plot.h"
#include "ui/widgets/parts.h"

#include <QAbstractItemView>

namespace paceline {

ChartRow::ChartRow(const Theme& theme) : theme_(theme), tuning_(new QTabBar), metric_(new QComboBox) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(12);
    for (const auto& [kind, name] :
         {std::pair(ChartKind::Throughput, "throughputChart"), std::pair(ChartKind::Loss, "lossChart"),
          std::pair(ChartKind::Divergence, "divergenceChart")}) {
        QLabel* title = makeLabel({}, "heading");
        auto* note = new ElidedLabel("muted");
        title->setHidden(kind == ChartKind::Loss);
        connect(
            addPlot(kind, name, kind == ChartKind::Loss ? makeRow({title, metric_}, {note}) : makeRow({title}, {note})),
            &MetricPlot::titled, this, [title, note](const QString& heading, const QString& aside) {
                title->setText(heading);
                note->setText(aside);
            });
    }
    metric_->setObjectName("metricChoice");
    metric_->setAccessibleName(tr("What the second chart shows"));
    metric_->setProperty("role", "heading");
    metric_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    metric_->setMinimumContentsLength(8);
    metric_->addItem(tr("Loss"));
    connect(metric_, &QComboBox::currentIndexChanged, this, [this](int index) {
        plots_[1]->choose({index > 0 ? ChartKind::Named : ChartKind::Loss, metric_->currentText()});
    });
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
            [plot](int tab) { plot->choose({kinds.at(static_cast<size_t>(tab))}); });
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
        plots_[1]->display(nullptr, 0, 1);
        metric_->setCurrentIndex(0);
        while (metric_->count() > 1) {
            metric_->removeItem(1);
        }
    }
    for (const QString& name :
         data != nullptr ? customMetrics(*data) + QStringList{"val_accuracy", "lr", "grad_norm"} : QStringList()) {
        if (data != nullptr && !data->series(name).empty() &&
            metric_->findText(name, Qt::MatchExactly | Qt::MatchCaseSensitive) < 0) {
            metric_->addItem(name);
            metric_->view()->setMinimumWidth(metric_->view()->sizeHintForColumn(0) + 24);
        }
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
