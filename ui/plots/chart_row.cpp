#include "ui/plots/chart_row.h"

#include "ui/plots/metric_plot.h"
#include "ui/theme/tokens.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/parts.h"

namespace paceline {

ChartRow::ChartRow(const Theme& theme)
    : tabs_(new QTabBar), legend_(new ChartLegend(theme)),
      wholeRunButton_(makeButton(tr("Whole run"), "wholeRun", "link")), axisChoice_(new QComboBox),
      exportBanner_(new Banner("chartSaved")), pictureExport_(*exportBanner_) {
    constexpr int cardCount = 4;
    auto* cardRow = new QHBoxLayout;
    cardRow->setSpacing(8);
    for (int cardIndex = 0; cardIndex < cardCount; ++cardIndex) {
        cards_ << new ChartCard(theme, builder_, cardIndex);
        cardRow->addWidget(cards_.last());
        connectCard(cardIndex);
    }
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(4);
    column->addWidget(exportBanner_);
    column->addLayout(makeToolBar());
    column->addLayout(cardRow, 1);
    updateTabs();

    connect(tabs_, &QTabBar::currentChanged, this, &ChartRow::redraw);
    connect(axisChoice_, &QComboBox::currentIndexChanged, this, &ChartRow::changeAxis);
    connect(wholeRunButton_, &QPushButton::clicked, this, [this] { zoomTo(0, std::numeric_limits<double>::max()); });
}

QLayout* ChartRow::makeToolBar() {
    tabs_->setObjectName("chartGroups");
    tabs_->setAccessibleName(tr("Which charts are shown"));
    tabs_->setProperty("role", "slim");
    tabs_->setUsesScrollButtons(false);
    axisChoice_->setObjectName("chartAxis");
    axisChoice_->setAccessibleName(tr("What the x axis counts"));
    axisChoice_->setProperty("role", "slim");
    axisChoice_->addItems({tr("By step"), tr("By time"), tr("By samples")}); // These are in the order of Axis.
    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(12, 0, 0, 0);
    bar->setSpacing(8);
    bar->addWidget(tabs_);
    bar->addWidget(legend_, 1);
    bar->addWidget(wholeRunButton_);
    bar->addWidget(axisChoice_);
    return bar;
}

void ChartRow::connectCard(int cardIndex) {
    const ChartCard* card = cards_[cardIndex];
    connect(card, &ChartCard::chosen, this, [this, cardIndex](const ChartChoice& choice) {
        userChoices_[{tabs_->currentIndex(), cardIndex}] = choice;
        builder_.dropSmoothed();
        redraw();
    });
    connect(card, &ChartCard::saveRequested, this, [this](const Picture& picture) {
        pictureExport_.askToSave(picture, builder_.runs().front()->directory().path());
    });

    const MetricPlot* plot = &card->plot();
    connect(plot, &MetricPlot::zoomRequested, this, &ChartRow::zoomTo);
    connect(plot, &MetricPlot::drawn, this, &ChartRow::updateLegend);
    connect(plot, &MetricPlot::picked, this,
            [this](double x) { Q_EMIT picked(convertPosition(x, view_.axis, Axis::Time)); });
    connect(plot, &MetricPlot::cursorMoved, this, [this](std::optional<double> x) {
        for (const ChartCard* linkedCard : cards_) {
            linkedCard->plot().showCursor(x);
        }
    });
}

void ChartRow::display(const std::vector<const RunData*>& runs) {
    if (runs != builder_.runs()) {
        builder_ = ChartBuilder(runs);
        zoom_.reset();
        view_.rank.reset();
        // The new runs may not log the custom metrics that were chosen for the old ones.
        std::erase_if(userChoices_, [](const auto& entry) { return entry.second.kind == ChartKind::Custom; });
    }
    updateTabs();
    redraw();
}

void ChartRow::pinRank(std::optional<int> rank) {
    view_.rank = rank;
    redraw();
}

/// Each group has a tab, which is hidden while the group has no charts.
void ChartRow::updateTabs() {
    const QList<ChartGroup> groups = chartGroups(builder_.runs());
    if (groups == groups_) {
        return;
    }
    groups_ = groups;
    const QSignalBlocker blocker(tabs_);
    const int oldTab = std::max(0, tabs_->currentIndex());
    while (tabs_->count() < groups.size()) {
        tabs_->addTab(groups[tabs_->count()].title);
    }
    for (int tab = 0; tab < tabs_->count(); ++tab) {
        // Hiding a tab that is hidden already makes QTabBar forget that it must be laid out again.
        const bool hasCharts = !groups[tab].charts.isEmpty();
        if (tabs_->isTabVisible(tab) != hasCharts) {
            tabs_->setTabVisible(tab, hasCharts);
        }
    }
    tabs_->setCurrentIndex(tabs_->isTabVisible(oldTab) ? oldTab : 0);
    tabs_->updateGeometry();
}

void ChartRow::updateLegend() {
    QList<ChartLegend::Entry> entries;
    if (builder_.runs().size() > 1) {
        // Overlaid runs take their colours from the palette of the ranks.
        for (const QString& title : runTitles(builder_.runs())) {
            entries.append({.text = title, .colour = rankColour(static_cast<int>(entries.size()))});
        }
    }
    for (const ChartCard* card : cards_) {
        if (card->isHidden()) {
            continue;
        }
        for (const ChartLine& line : card->plot().chart().lines) {
            const ChartLegend::Entry entry{.text = line.label, .colour = line.colour};
            const bool needsEntry = line.style == ChartLine::Style::Dots || line.needsLegend;
            if (needsEntry && !entries.contains(entry)) {
                entries.append(entry);
            }
        }
    }
    for (const ChartMark::Kind kind : ChartMark::kinds) {
        const auto showsMark = [kind](const ChartCard* card) {
            return !card->isHidden() && std::ranges::count(card->plot().chart().marks, kind, &ChartMark::kind) > 0;
        };
        if (std::ranges::any_of(cards_, showsMark)) {
            entries.append({.text = markName(kind), .markKind = kind});
        }
    }
    legend_->display(entries);
}

double ChartRow::convertPosition(double position, Axis from, Axis to) const {
    if (builder_.runs().empty()) {
        return position;
    }
    const ProgressAxes& axes = builder_.runs().front()->progressAxes();
    const int attempt = std::max(1, axes.attemptAt(position, from));
    return axes.convert(attempt, position, from, to);
}

void ChartRow::changeAxis() {
    const Axis oldAxis = view_.axis;
    view_.axis = static_cast<Axis>(axisChoice_->currentIndex());
    if (zoom_) {
        // The charts keep showing the same part of the run.
        const auto [from, to] = *zoom_;
        zoomTo(convertPosition(from, oldAxis, view_.axis), convertPosition(to, oldAxis, view_.axis));
    } else {
        redraw();
    }
}

double ChartRow::axisEnd() const {
    // The axis goes a little past the run's end, so that a mark at the end isn't cut off.
    constexpr double overhang = 1.015;
    return overhang * builder_.furthestPosition(view_.axis);
}

void ChartRow::zoomTo(double from, double to) {
    constexpr double minVisibleSteps = 4;
    const double end = axisEnd();
    const double minLength = minVisibleSteps * end / builder_.furthestPosition(Axis::Step);
    const double length = std::max(minLength, to - from);
    zoom_.reset();
    if (length < end) {
        const double start = std::clamp((from + to - length) / 2, 0.0, end - length);
        zoom_ = {start, start + length};
    }
    redraw();
}

void ChartRow::redraw() {
    std::tie(view_.from, view_.to) = zoom_.value_or(std::pair(0.0, axisEnd()));
    const int groupIndex = tabs_->currentIndex();
    const QList<ChartChoice>& defaultCharts = groups_[groupIndex].charts;
    for (int cardIndex = 0; cardIndex < cards_.size(); ++cardIndex) {
        const bool isUsed = cardIndex < defaultCharts.size();
        if (isUsed) {
            const auto userChoice = userChoices_.find({groupIndex, cardIndex});
            const bool hasUserChoice = userChoice != userChoices_.end();
            cards_[cardIndex]->display(hasUserChoice ? userChoice->second : defaultCharts[cardIndex], view_);
        }
        cards_[cardIndex]->setVisible(isUsed);
    }
    setDisabledReason(wholeRunButton_,
                      zoom_ ? QString() : tr("This is the whole run. Scroll over a chart to zoom, and drag to pan."));
}

} // namespace paceline
