#include "ui/plots/chart_card.h"

#include "ui/pictures/run_pictures.h"
#include "ui/plots/metric_plot.h"
#include "ui/widgets/parts.h"

#include <QMenu>

namespace paceline {

ChartCard::ChartCard(const Theme& theme, ChartBuilder& builder, int number)
    : builder_(builder), title_(makeButton({}, "", "menuHeading")), note_(new ElidedLabel("caption")),
      plot_(new MetricPlot(theme, builder)) {
    QPushButton* options = makeIconButton(theme.icon("more"), tr("Scale, smoothing and saving"), "");
    title_->setObjectName(QString("chartChoice%1").arg(number));
    options->setObjectName(QString("chartOptions%1").arg(number));
    plot_->setObjectName(QString("chart%1").arg(number));
    title_->setToolTip(tr("Show another chart here"));

    // The menus are filled each time that they open, because a live run gains metrics.
    auto* chartMenu = new QMenu(title_);
    auto* optionsMenu = new QMenu(options);
    title_->setMenu(chartMenu);
    options->setMenu(optionsMenu);
    connect(chartMenu, &QMenu::aboutToShow, this, [this, chartMenu] { fillChartMenu(*chartMenu); });
    connect(optionsMenu, &QMenu::aboutToShow, this, [this, optionsMenu] { fillOptionsMenu(*optionsMenu); });

    QVBoxLayout* content = makeCard(this);
    content->setContentsMargins(8, 4, 4, 4);
    content->setSpacing(0);
    note_->setContentsMargins(4, 0, 0, 0);
    content->addLayout(makeRow({title_}, {options}));
    content->addWidget(note_);
    content->addWidget(plot_, 1);
    // The cards of a row get equal widths, however long their titles are.
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    connect(plot_, &MetricPlot::drawn, this, &ChartCard::updateTitle);
}

void ChartCard::display(const ChartChoice& choice, const ChartView& view) {
    choice_ = choice;
    view_ = view;
    plot_->display(choice, view);
}

void ChartCard::updateTitle() {
    constexpr int pixelsBesideTitle = 80;
    const Chart& chart = plot_->chart();
    // A tab in a metric's name is drawn as a space, so it must be measured as one.
    const QString line = chart.title.simplified();
    const QString title = title_->fontMetrics().elidedText(line, Qt::ElideMiddle, width() - pixelsBesideTitle);
    title_->setText(escapeButtonText(title));
    if (note_->text() != chart.note) {
        note_->setText(chart.note);
        note_->setToolTip(plainToolTip(chart.note));
    }
}

void ChartCard::fillChartMenu(QMenu& menu) {
    menu.clear();
    for (const ChartGroup& group : chartGroups(builder_.runs())) {
        menu.addSeparator();
        for (const ChartChoice& choice : group.charts) {
            // A built-in chart can be in several groups, and is listed once. A user's metric is always listed, even if
            // it has the title of another chart.
            const QString title = escapeButtonText(ChartSpec(choice).title);
            const bool isListed = std::ranges::count(menu.actions(), title, &QAction::text) > 0;
            if (!isListed || choice.kind == ChartKind::Custom) {
                addChoiceAction(menu, title, choice, choice.kind == choice_.kind && choice.metric == choice_.metric);
            }
        }
    }
}

void ChartCard::fillOptionsMenu(QMenu& menu) {
    menu.clear();
    const ChartSpec spec(choice_);
    ChartChoice withOtherScale = choice_;
    withOtherScale.logarithmic = !spec.logarithmic;
    addChoiceAction(menu, tr("Log scale"), withOtherScale, spec.logarithmic);

    menu.addSeparator();
    for (const double smoothing : {0.0, 0.6, 0.9, 0.99, 0.999}) {
        ChartChoice withSmoothing = choice_;
        withSmoothing.smoothing = smoothing;
        const QString text =
            smoothing == 0 ? tr("No smoothing") : tr("Smoothing %1").arg(QLocale().toString(smoothing));
        addChoiceAction(menu, text, withSmoothing, smoothing == spec.smoothing);
    }

    menu.addSeparator();
    QAction* save = menu.addAction(tr("Save as PNG, SVG or PDF…"), this, &ChartCard::requestSave);
    save->setEnabled(!plot_->chart().isEmpty());
}

void ChartCard::addChoiceAction(QMenu& menu, const QString& text, const ChartChoice& choice, bool isCurrent) {
    QAction* action = menu.addAction(text, this, [this, choice] { Q_EMIT chosen(choice); });
    action->setCheckable(true);
    action->setChecked(isCurrent);
}

void ChartCard::requestSave() {
    ChartView view = view_;
    view.columns = static_cast<int>(savedChartSize.width());
    Q_EMIT saveRequested(chartPicture(builder_.chart(choice_, view), view, savedChartSize));
}

} // namespace paceline
