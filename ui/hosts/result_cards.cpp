#include "ui/hosts/result_cards.h"

#include "core/runs/summary/summary.h"
#include "core/support/number_text.h"
#include "core/support/wording.h"
#include "ui/widgets/form_parts.h"

#include <QProgressBar>

namespace paceline {
namespace {

QLabel* makeSelectableParagraph(const QString& text, const char* role = "") {
    QLabel* label = makeParagraph(text.trimmed(), role);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

/// Deletes all that `widget` holds, and gives it an empty grid in which `wideColumn` takes the spare width.
QGridLayout* resetToEmptyGrid(QWidget* widget, int wideColumn) {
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

QList<Finding> findingsForHost(const Preflight& result, const QString& hostName) {
    QList<Finding> findings = result.findings;
    findings.removeIf([&](const Finding& finding) { return finding.host != hostName; });
    return findings;
}

QString findingTone(Finding::Level level) {
    const QStringList toneByLevel{"good", "warning", "danger"};
    return toneByLevel[static_cast<int>(level)];
}

FindingList::FindingList() : rows_(new QWidget), showPassedButton_(makeButton({}, "passedChecks", "link")) {
    showPassedButton_->setCheckable(true);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(rows_);
    layout->addWidget(showPassedButton_, 0, Qt::AlignLeft);
    connect(showPassedButton_, &QPushButton::toggled, this, &FindingList::rebuild);
    hide();
}

/// The rows are rebuilt only if they change, so that text which the user has selected stays selected.
void FindingList::display(const QList<Finding>& findings) {
    const auto looksTheSame = [](const Finding& left, const Finding& right) {
        return left.text.english() == right.text.english() && left.level == right.level && left.log == right.log;
    };
    if (!std::ranges::equal(findings, findings_, looksTheSame)) {
        findings_ = findings;
        rebuild();
    }
}

void FindingList::rebuild() {
    const bool showsPassed = showPassedButton_->isChecked();
    QGridLayout* grid = resetToEmptyGrid(rows_, /*wideColumn=*/2);
    grid->setColumnMinimumWidth(0, 80);
    for (const Finding& finding : std::as_const(findings_)) {
        if (finding.level == Finding::Level::Good && !showsPassed) {
            continue;
        }
        const int row = grid->rowCount();
        QLabel* levelLabel = makeLabel(levelText(finding.level), "notice");
        setTone(levelLabel, findingTone(finding.level));
        grid->addWidget(makeLabel(topicText(finding.topic), "muted"), row, 0, Qt::AlignTop);
        grid->addWidget(levelLabel, row, 1, Qt::AlignTop);
        grid->addWidget(makeSelectableParagraph(wording(finding.text)), row, 2);
        if (!finding.log.trimmed().isEmpty()) {
            grid->addWidget(makeSelectableParagraph(finding.log, "muted"), row + 1, 0, 1, 3);
        }
    }
    const auto passedCount = std::ranges::count(findings_, Finding::Level::Good, &Finding::level);
    showPassedButton_->setText(showsPassed ? tr("Hide what passed") : tr("Show what passed (%1)").arg(passedCount));
    showPassedButton_->setVisible(passedCount > 0);
    rows_->setVisible(grid->count() > 0);
    setVisible(!findings_.isEmpty());
}

RunResultCard::RunResultCard() : forecastRows_(new QWidget), findingList_(new FindingList) {
    setObjectName("prediction");
    QVBoxLayout* layout = makeCard(this);
    layout->addWidget(makeLabel(tr("All together"), "heading"));
    layout->addWidget(forecastRows_);
    layout->addWidget(findingList_);
    layout->addStretch();
    hide();
}

void RunResultCard::display(const Preflight& result) {
    QGridLayout* grid = resetToEmptyGrid(forecastRows_, /*wideColumn=*/1);
    if (!result.forecasts.isEmpty()) {
        grid->addWidget(makeLabel(tr("Predicted samples/s"), "muted"), 0, 0, 1, 4);
    }
    for (const Forecast& forecast : result.forecasts) {
        const Forecast fastest = std::ranges::max(result.forecasts, {}, &Forecast::samplesPerSecond);
        auto* bar = new QProgressBar;
        bar->setTextVisible(false);
        bar->setAccessibleName(wording(forecast.label));
        bar->setValue(static_cast<int>(std::lround(100 * forecast.samplesPerSecond / fastest.samplesPerSecond)));
        QStringList notes;
        if (forecast.chosen) {
            notes << tr("these settings");
        }
        if (forecast.localSteps) {
            notes << tr("local steps: %1").arg(*forecast.localSteps);
        }
        const char* role = forecast.chosen ? "heading" : "";
        const int row = grid->rowCount();
        grid->addWidget(makeLabel(wording(forecast.label), role), row, 0);
        grid->addWidget(bar, row, 1);
        grid->addWidget(makeLabel(throughputText(forecast.samplesPerSecond), role), row, 2, Qt::AlignRight);
        grid->addWidget(makeLabel(notes.join(", "), "muted"), row, 3);
    }
    const QList<Finding> runFindings = findingsForHost(result, {});
    findingList_->display(runFindings);
    setVisible(!result.forecasts.isEmpty() || !runFindings.isEmpty());
}

} // namespace paceline
