#include "ui/hosts/result_cards.h"

#include "core/support/number_text.h"
#include "core/support/wording.h"
#include "ui/widgets/parts.h"

#include <QProgressBar>

namespace paceline {
namespace {

QString toneOf(Finding::Level level) {
    return QStringList{"good", "warning", "danger"}[static_cast<int>(level)];
}

QLabel* wrapped(const QString& text, const char* role = "") {
    QLabel* label = makeLabel(text, role);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setMinimumWidth(1); // A long path would otherwise widen the page.
    return label;
}

QGridLayout* addGrid(QVBoxLayout* card, int wideColumn) {
    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(16);
    grid->setVerticalSpacing(8);
    grid->setColumnStretch(wideColumn, 1);
    card->addLayout(grid);
    return grid;
}

} // namespace

QWidget* ResultCards::host(const QString& name, const QString& aside, const QList<Finding>& findings) {
    const Finding::Level worst =
        findings.isEmpty() ? Finding::Level::Good : std::ranges::max(findings, {}, &Finding::level).level;
    QLabel* verdict =
        makeLabel(findings.isEmpty() ? tr("Not checked")
                                     : QStringList{tr("Ready"), tr("Warning"), tr("Failed")}[static_cast<int>(worst)],
                  "pill");
    verdict->setObjectName("verdict");
    verdict->setFixedHeight(24);
    setTone(verdict, findings.isEmpty() ? QString() : toneOf(worst));
    auto* card = new QWidget;
    card->setObjectName("hostCard");
    card->setAccessibleName(name);
    QVBoxLayout* layout = makeCard(card);
    auto* place = new ElidedLabel("muted");
    place->setText(aside);
    layout->addLayout(makeRow({makeLabel(name, "heading"), place}, {verdict}));
    QGridLayout* grid = addGrid(layout, 2);
    grid->setColumnMinimumWidth(0, 64);
    grid->setColumnMinimumWidth(1, 52);
    for (const Finding& finding : findings) {
        const int row = grid->rowCount();
        QLabel* level = makeLabel(levelText(finding.level), "notice");
        setTone(level, toneOf(finding.level));
        grid->addWidget(makeLabel(topicText(finding.topic), "muted"), row, 0, Qt::AlignTop);
        grid->addWidget(level, row, 1, Qt::AlignTop);
        grid->addWidget(wrapped(wording(finding.text).trimmed()), row, 2);
        if (!finding.log.trimmed().isEmpty()) {
            grid->addWidget(wrapped(finding.log.trimmed(), "muted"), row + 1, 2);
        }
    }
    return card;
}

QWidget* ResultCards::prediction(const Preflight& result) {
    auto* card = new QWidget;
    card->setObjectName("prediction");
    QVBoxLayout* layout = makeCard(card);
    layout->addLayout(makeRow({makeLabel(tr("Predicted speed"), "heading"), makeLabel(tr("samples/s"), "muted")}));
    QGridLayout* grid = addGrid(layout, 1);
    const double most = std::ranges::max(result.forecasts, {}, &Forecast::samplesPerSecond).samplesPerSecond;
    for (const Forecast& forecast : result.forecasts) {
        const int row = grid->rowCount();
        auto* bar = new QProgressBar;
        bar->setTextVisible(false);
        bar->setAccessibleName(wording(forecast.label));
        bar->setValue(static_cast<int>(std::lround(100 * forecast.samplesPerSecond / most)));
        QStringList notes = forecast.chosen ? QStringList{tr("these settings")} : QStringList();
        if (forecast.anchor) {
            notes << tr("anchor %1").arg(*forecast.anchor);
        }
        grid->addWidget(makeLabel(wording(forecast.label), forecast.chosen ? "heading" : ""), row, 0);
        grid->addWidget(bar, row, 1);
        grid->addWidget(makeLabel(countText(forecast.samplesPerSecond), "heading"), row, 2, Qt::AlignRight);
        grid->addWidget(makeLabel(notes.join(", "), "muted"), row, 3);
    }
    return card;
}

} // namespace paceline
