#include "ui/hosts/result_cards.h"

#include "core/support/number_text.h"
#include "core/support/wording.h"
#include "ui/widgets/form_parts.h"

#include <QProgressBar>

namespace paceline {
namespace {

QLabel* selectableParagraph(const QString& text, const char* role = "") {
    QLabel* label = makeParagraph(text.trimmed(), role);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

QGridLayout* emptiedGrid(QWidget* widget, int wideColumn) {
    qDeleteAll(widget->findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
    delete widget->layout();
    auto* grid = new QGridLayout(widget);
    grid->setContentsMargins(0, 4, 0, 0);
    grid->setHorizontalSpacing(12);
    grid->setVerticalSpacing(8);
    grid->setColumnStretch(wideColumn, 1);
    return grid;
}

} // namespace

QList<Finding> findingsOn(const Preflight& result, const QString& host) {
    QList<Finding> own = result.findings;
    own.removeIf([&](const Finding& finding) { return finding.host != host; });
    return own;
}

FindingList::FindingList() : rows_(new QWidget), unfold_(makeButton({}, "passedChecks", "link")) {
    unfold_->setCheckable(true);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(rows_);
    layout->addWidget(unfold_, 0, Qt::AlignLeft);
    connect(unfold_, &QPushButton::toggled, this, &FindingList::rebuild);
    hide();
}

QString FindingList::toneOf(Finding::Level level) {
    return QStringList{"good", "warning", "danger"}[static_cast<int>(level)];
}

void FindingList::display(const QList<Finding>& findings) {
    const auto same = [](const Finding& one, const Finding& other) {
        return one.text.english() == other.text.english() && one.level == other.level && one.log == other.log;
    };
    if (!std::ranges::equal(findings, findings_, same)) {
        findings_ = findings;
        rebuild();
    }
}

void FindingList::rebuild() {
    QGridLayout* grid = emptiedGrid(rows_, 2);
    grid->setColumnMinimumWidth(0, 80);
    for (const Finding& finding : std::as_const(findings_)) {
        if (finding.level == Finding::Level::Good && !unfold_->isChecked()) {
            continue;
        }
        const int row = grid->rowCount();
        QLabel* level = makeLabel(levelText(finding.level), "notice");
        setTone(level, toneOf(finding.level));
        grid->addWidget(makeLabel(topicText(finding.topic), "muted"), row, 0, Qt::AlignTop);
        grid->addWidget(level, row, 1, Qt::AlignTop);
        grid->addWidget(selectableParagraph(wording(finding.text)), row, 2);
        if (!finding.log.trimmed().isEmpty()) {
            grid->addWidget(selectableParagraph(finding.log, "muted"), row + 1, 0, 1, 3);
        }
    }
    const auto passed = std::ranges::count(findings_, Finding::Level::Good, &Finding::level);
    unfold_->setText(unfold_->isChecked() ? tr("Hide what passed") : tr("Show what passed (%1)").arg(passed));
    unfold_->setVisible(passed > 0);
    rows_->setVisible(grid->count() > 0);
    setVisible(!findings_.isEmpty());
}

RunResultCard::RunResultCard() : speeds_(new QWidget), findings_(new FindingList) {
    setObjectName("prediction");
    QVBoxLayout* layout = makeCard(this);
    layout->addWidget(makeLabel(tr("All together"), "heading"));
    layout->addWidget(speeds_);
    layout->addWidget(findings_);
    layout->addStretch();
    hide();
}

void RunResultCard::display(const Preflight& result) {
    QGridLayout* grid = emptiedGrid(speeds_, 1);
    if (!result.forecasts.isEmpty()) {
        grid->addWidget(makeLabel(tr("Predicted samples/s"), "muted"), 0, 0, 1, 4);
    }
    for (const Forecast& forecast : result.forecasts) {
        const double most = std::ranges::max(result.forecasts, {}, &Forecast::samplesPerSecond).samplesPerSecond;
        const int row = grid->rowCount();
        auto* bar = new QProgressBar;
        bar->setTextVisible(false);
        bar->setAccessibleName(wording(forecast.label));
        bar->setValue(static_cast<int>(std::lround(100 * forecast.samplesPerSecond / most)));
        QStringList notes = forecast.chosen ? QStringList{tr("these settings")} : QStringList();
        if (forecast.anchor) {
            notes << tr("anchor %1").arg(*forecast.anchor);
        }
        const char* role = forecast.chosen ? "heading" : "";
        grid->addWidget(makeLabel(wording(forecast.label), role), row, 0);
        grid->addWidget(bar, row, 1);
        grid->addWidget(makeLabel(countText(forecast.samplesPerSecond), role), row, 2, Qt::AlignRight);
        grid->addWidget(makeLabel(notes.join(", "), "muted"), row, 3);
    }
    const QList<Finding> general = findingsOn(result, {});
    findings_->display(general);
    setVisible(!result.forecasts.isEmpty() || !general.isEmpty());
}

} // namespace paceline
