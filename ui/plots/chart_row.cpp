#include "ui/plots/chart_row.h"

#include "ui/plots/metric_plot.h"
#include "ui/theme/tokens.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/parts.h"

namespace paceline {

ChartRow::ChartRow(const Theme& theme)
    : tabs_(new QTabBar), legend_(new ChartLegend(theme)), whole_(makeButton(tr("Whole run"), "wholeRun", "link")),
      axis_(new QComboBox), saved_(new Banner("chartSaved")), pictures_(*saved_) {
    constexpr int cardCount = 4;
    tabs_->setObjectName("chartGroups");
    tabs_->setAccessibleName(tr("Which charts are shown"));
    tabs_->setProperty("role", "slim");
    tabs_->setUsesScrollButtons(false);
    axis_->setObjectName("chartAxis");
    axis_->setAccessibleName(tr("What the x axis counts"));
    axis_->setProperty("role", "slim");
    axis_->addItems({tr("By step"), tr("By time"), tr("By samples")});
    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(12, 0, 0, 0);
    bar->setSpacing(8);
    bar->addWidget(tabs_);
    bar->addWidget(legend_, 1);
    bar->addWidget(whole_);
    bar->addWidget(axis_);
    auto* row = new QHBoxLayout;
    row->setSpacing(8);
    for (int place = 0; place < cardCount; ++place) {
        cards_ << new ChartCard(theme, charts_, place);
        row->addWidget(cards_.last());
        connectCard(place);
    }
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(4);
    column->addWidget(saved_);
    column->addLayout(bar);
    column->addLayout(row, 1);
    showGroups();
    connect(tabs_, &QTabBar::currentChanged, this, &ChartRow::redraw);
    connect(axis_, &QComboBox::currentIndexChanged, this, &ChartRow::changeAxis);
    connect(whole_, &QPushButton::clicked, this, [this] { zoomTo(0, std::numeric_limits<double>::max()); });
}

void ChartRow::connectCard(int place) {
    const MetricPlot* plot = &cards_[place]->plot();
    connect(cards_[place], &ChartCard::chosen, this, [this, place](const ChartChoice& choice) {
        choices_[{tabs_->currentIndex(), place}] = choice;
        charts_.dropSmoothed();
        redraw();
    });
    connect(cards_[place], &ChartCard::saveRequested, this,
            [this](const Picture& picture) { pictures_.askFor(picture, charts_.runs().front()->directory().path()); });
    connect(plot, &MetricPlot::zoomRequested, this, &ChartRow::zoomTo);
    connect(plot, &MetricPlot::drawn, this, &ChartRow::showLegend);
    connect(plot, &MetricPlot::picked, this, [this](double x) { Q_EMIT picked(convert(x, view_.axis, Axis::Time)); });
    connect(plot, &MetricPlot::pointed, this, [this](std::optional<double> x) {
        for (const ChartCard* card : cards_) {
            card->plot().showCursor(x);
        }
    });
}

void ChartRow::display(const std::vector<const RunData*>& runs) {
    if (runs != charts_.runs()) {
        charts_ = Charts(runs);
        zoom_.reset();
        view_.rank.reset();
        std::erase_if(choices_, [](const auto& own) { return own.second.kind == ChartKind::Named; });
    }
    showGroups();
    redraw();
}

void ChartRow::keepRank(std::optional<int> rank) {
    view_.rank = rank;
    redraw();
}

void ChartRow::showGroups() {
    const QList<ChartGroup> groups = chartGroups(charts_.runs());
    if (std::exchange(groups_, groups) == groups) {
        return;
    }
    const QSignalBlocker quiet(tabs_);
    const int wanted = std::max(0, tabs_->currentIndex());
    while (tabs_->count() < groups.size()) {
        tabs_->addTab(groups[tabs_->count()].title);
    }
    for (int tab = 0; tab < tabs_->count(); ++tab) {
        // Hiding a tab that is hidden already makes QTabBar forget that it must be laid out again.
        if (const bool filled = !groups[tab].charts.isEmpty(); tabs_->isTabVisible(tab) != filled) {
            tabs_->setTabVisible(tab, filled);
        }
    }
    tabs_->setCurrentIndex(tabs_->isTabVisible(wanted) ? wanted : 0);
    tabs_->updateGeometry();
}

void ChartRow::showLegend() {
    QList<ChartLegend::Entry> entries;
    const std::vector<const RunData*>& runs = charts_.runs();
    for (const QString& title : runs.size() > 1 ? titlesOf(runs) : QStringList()) {
        entries.append({title, rankColour(static_cast<int>(entries.size()))});
    }
    for (const ChartCard* card : cards_) {
        for (const ChartLine& line : card->plot().chart().lines) {
            const bool isExplained = line.style == ChartLine::Style::Dots || line.needsLegend;
            if (const ChartLegend::Entry entry{line.label, line.colour};
                !card->isHidden() && isExplained && !entries.contains(entry)) {
                entries.append(entry);
            }
        }
    }
    for (const ChartMark::Kind kind : ChartMark::kinds) {
        if (std::ranges::any_of(cards_, [&](const ChartCard* card) {
                return !card->isHidden() && std::ranges::count(card->plot().chart().marks, kind, &ChartMark::kind) > 0;
            })) {
            entries.append({markName(kind), {}, kind});
        }
    }
    legend_->display(entries);
}

double ChartRow::convert(double value, Axis from, Axis to) const {
    if (charts_.runs().empty()) {
        return value;
    }
    const ProgressAxes& course = charts_.runs().front()->course();
    return course.convert(std::max(1, course.attemptAt(value, from)), value, from, to);
}

void ChartRow::changeAxis() {
    const Axis before = std::exchange(view_.axis, static_cast<Axis>(axis_->currentIndex()));
    if (const auto zoom = zoom_) {
        zoomTo(convert(zoom->first, before, view_.axis), convert(zoom->second, before, view_.axis));
    } else {
        redraw();
    }
}

/// A little past the end, so that a mark on it is whole.
double ChartRow::wholeEnd() const {
    return 1.015 * charts_.end(view_.axis);
}

void ChartRow::zoomTo(double from, double to) {
    constexpr double fewestSteps = 4;
    const double last = wholeEnd();
    const double length = std::max(fewestSteps * last / charts_.end(Axis::Step), to - from);
    zoom_.reset();
    if (length < last) {
        const double start = std::clamp((from + to - length) / 2, 0.0, last - length);
        zoom_ = {start, start + length};
    }
    redraw();
}

void ChartRow::redraw() {
    std::tie(view_.from, view_.to) = zoom_.value_or(std::pair(0.0, wholeEnd()));
    const int group = tabs_->currentIndex();
    const QList<ChartChoice>& usual = groups_[group].charts;
    for (int place = 0; place < cards_.size(); ++place) {
        if (place < usual.size()) {
            const auto own = choices_.find({group, place});
            cards_[place]->display(own != choices_.end() ? own->second : usual[place], view_);
        }
        cards_[place]->setVisible(place < usual.size());
    }
    setBlocked(whole_, zoom_ ? QString() : tr("This is the whole run. Scroll over a chart to zoom, and drag to pan."));
}

} // namespace paceline
