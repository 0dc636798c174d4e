#include "ui/plots/chart_card.h"

#include "ui/pictures/run_pictures.h"
#include "ui/plots/metric_plot.h"
#include "ui/widgets/parts.h"

#include <QMenu>

namespace paceline {

ChartCard::ChartCard(const Theme& theme, Charts& charts, int number)
    : charts_(charts), title_(makeButton({}, "", "menuHeading")), note_(new ElidedLabel("caption")),
      plot_(new MetricPlot(theme, charts)) {
    QPushButton* options = makeIconButton(theme.icon("more"), tr("Scale, smoothing and saving"), "");
    title_->setObjectName(QString("chartChoice%1").arg(number));
    options->setObjectName(QString("chartOptions%1").arg(number));
    plot_->setObjectName(QString("chart%1").arg(number));
    title_->setToolTip(tr("Show another chart here"));
    for (const auto& [button, offer] :
         {std::pair(title_, &ChartCard::offerCharts), std::pair(options, &ChartCard::offerOptions)}) {
        auto* menu = new QMenu(button);
        button->setMenu(menu);
        connect(menu, &QMenu::aboutToShow, this, [this, menu, fill = offer] {
            menu->clear();
            (this->*fill)(*menu);
        });
    }
    QVBoxLayout* content = makeCard(this);
    content->setContentsMargins(8, 4, 4, 4);
    content->setSpacing(0);
    note_->setContentsMargins(4, 0, 0, 0);
    content->addLayout(makeRow({title_}, {options}));
    content->addWidget(note_);
    content->addWidget(plot_, 1);
    // Equal widths, whatever the headings are.
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    connect(plot_, &MetricPlot::drawn, this, &ChartCard::showTitle);
}

void ChartCard::display(const ChartChoice& choice, const ChartView& view) {
    choice_ = choice;
    view_ = view;
    plot_->display(choice, view);
}

void ChartCard::showTitle() {
    const Chart& chart = plot_->chart();
    title_->setText(buttonText(title_->fontMetrics().elidedText(chart.title, Qt::ElideMiddle, width() - 80)));
    if (note_->text() != chart.note) {
        note_->setText(chart.note);
        note_->setToolTip(plainTip(chart.note));
    }
}

void ChartCard::offerCharts(QMenu& menu) {
    for (const ChartGroup& group : chartGroups(charts_.runs())) {
        menu.addSeparator();
        for (const ChartChoice& choice : group.charts) {
            const QString title = buttonText(ChartSpec(choice).title);
            if (std::ranges::count(menu.actions(), title, &QAction::text) == 0 || choice.kind == ChartKind::Named) {
                QAction* action = menu.addAction(title, this, [this, choice] { Q_EMIT chosen(choice); });
                action->setCheckable(true);
                action->setChecked(choice.kind == choice_.kind && choice.metric == choice_.metric);
            }
        }
    }
}

void ChartCard::offerOptions(QMenu& menu) {
    const ChartSpec spec(choice_);
    const auto offer = [&](const QString& text, bool checked, const ChartChoice& result) {
        QAction* action = menu.addAction(text, this, [this, result] { Q_EMIT chosen(result); });
        action->setCheckable(true);
        action->setChecked(checked);
    };
    offer(tr("Log scale"), spec.logarithmic, {choice_.kind, choice_.metric, !spec.logarithmic, choice_.smoothing});
    menu.addSeparator();
    for (const double weight : {0.0, 0.6, 0.9, 0.99, 0.999}) {
        offer(weight == 0 ? tr("No smoothing") : tr("Smoothing %1").arg(QLocale().toString(weight)),
              weight == spec.smoothing, {choice_.kind, choice_.metric, choice_.logarithmic, weight});
    }
    menu.addSeparator();
    QAction* save = menu.addAction(tr("Save as PNG, SVG or PDF…"), this, [this] {
        ChartView view = view_;
        view.columns = static_cast<int>(savedChartSize.width());
        Q_EMIT saveRequested(chartPicture(charts_.chart(choice_, view), view, savedChartSize));
    });
    save->setEnabled(!plot_->chart().isEmpty());
}

} // namespace paceline
