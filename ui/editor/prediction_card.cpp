#include "ui/editor/prediction_card.h"

#include "core/runfile/validation/rank_rules.h"
#include "core/runs/state/incident.h"
#include "core/runs/summary/summary.h"
#include "core/support/files.h"
#include "core/support/number_text.h"
#include "core/support/wording.h"
#include "ui/editor/form/form_notes.h"
#include "ui/widgets/parts.h"

#include <QPainter>

namespace paceline {
namespace {

/// Blanks the settings that can't change the throughput, so that two results are equal if a prediction holds for both.
QJsonObject settingsThatAffectSpeed(const Settings& settings) {
    QJsonObject json = settings.json;
    for (const char* key : {"name", "output", "training.epochs", "training.steps", "training.lr", "training.seed",
                            "training.scheduler"}) {
        setValueAt(json, key, QJsonValue());
    }
    return json;
}

TrainingMode requestedTrainingMode(const Settings& settings) {
    return soloRank(settings) ? TrainingMode::Solo : trainingModeOf(settings.ddp.policy, rebalancingOf(settings));
}

} // namespace

/// A horizontal bar for each forecast. The one that the settings ask for is highlighted.
class PredictionCard::ForecastBars : public QWidget {
public:
    explicit ForecastBars(const Theme& theme) : theme_(theme) {}

    /// Unless `isCurrent`, everything is drawn in grey.
    void display(QList<Forecast> forecasts, bool isCurrent) {
        forecasts_ = std::move(forecasts);
        isCurrent_ = isCurrent;
        QStringList lines;
        for (const Forecast& forecast : forecasts_) {
            lines << PredictionCard::tr("%1: %2 samples/s")
                         .arg(wording(forecast.label), throughputText(forecast.samplesPerSecond));
        }
        setAccessibleDescription(lines.join('\n'));
        setToolTip(plainToolTip(lines.join('\n')));
        setFixedHeight(rowHeight * static_cast<int>(forecasts_.size()));
        setVisible(!forecasts_.isEmpty());
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        constexpr int maxLabelWidth = 136;
        constexpr double minBarWidth = 2;
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        const double maxSpeed = std::ranges::max(forecasts_, {}, &Forecast::samplesPerSecond).samplesPerSecond;
        const int labelWidth = std::min(maxLabelWidth, width() * 2 / 5);
        const int maxBarWidth = width() - labelWidth - fontMetrics().horizontalAdvance(speedText(maxSpeed)) - 20;
        for (int index = 0; index < forecasts_.size(); ++index) {
            const Forecast& forecast = forecasts_[index];
            const QRectF row(0, index * rowHeight, width(), rowHeight);
            QFont rowFont = font();
            rowFont.setWeight(forecast.chosen ? QFont::DemiBold : QFont::Normal);
            painter.setFont(rowFont);
            painter.setPen(theme_.colour(isCurrent_ ? "text" : "muted"));
            const QString label =
                painter.fontMetrics().elidedText(wording(forecast.label), Qt::ElideMiddle, labelWidth - 8);
            painter.drawText(row, Qt::AlignVCenter, label);
            painter.drawText(row, Qt::AlignVCenter | Qt::AlignRight, speedText(forecast.samplesPerSecond));

            const double barWidth = maxSpeed > 0 ? maxBarWidth * forecast.samplesPerSecond / maxSpeed : 0;
            const QRectF bar(labelWidth, row.top() + 4, std::max(minBarWidth, barWidth), rowHeight - 8);
            painter.setPen(Qt::NoPen);
            painter.setBrush(theme_.colour(barColour(forecast)));
            painter.drawRoundedRect(bar, 3, 3);
        }
    }

private:
    static constexpr int rowHeight = 26;

    static QString speedText(double samplesPerSecond) {
        return PredictionCard::tr("%1/s").arg(throughputText(samplesPerSecond));
    }

    [[nodiscard]] QString barColour(const Forecast& forecast) const {
        if (!forecast.chosen) {
            return "border";
        }
        return isCurrent_ ? "accent" : "muted";
    }

    const Theme& theme_;
    QList<Forecast> forecasts_;
    bool isCurrent_ = true;
};

PredictionCard::PredictionCard(RunDocument& document, const Theme& theme)
    : document_(document), ageLabel_(new ElidedLabel("muted")), bars_(new ForecastBars(theme)),
      noteLabel_(makeFormNote("predictionNote")), checkButton_(makeButton({}, "checkForPrediction", "link")) {
    setObjectName("predictionCard");
    ageLabel_->setObjectName("predictionAge");
    bars_->setObjectName("predictionBars");
    bars_->setAccessibleName(tr("Predicted speed"));
    auto* title = new ElidedLabel("heading");
    title->setText(tr("Predicted on these hosts"));
    auto* footer = new QHBoxLayout;
    footer->addWidget(noteLabel_, 1);
    footer->addWidget(checkButton_);
    QVBoxLayout* layout = makeCard(this);
    layout->setContentsMargins(16, 12, 16, 12);
    layout->setSpacing(8);
    layout->addLayout(makeRow({title}, {ageLabel_}));
    layout->addWidget(bars_);
    layout->addLayout(footer);

    ageTimer_.setInterval(std::chrono::seconds(20));
    connect(&ageTimer_, &QTimer::timeout, this, [this] { ageLabel_->setText(ageText()); });
    connect(checkButton_, &QPushButton::clicked, this, &PredictionCard::checkRequested);
    connect(&document, &RunDocument::checked, this, &PredictionCard::refresh);
}

void PredictionCard::setChecking(bool checking) {
    if (checking && !isChecking_) {
        settingsAtCheckStart_ = document_.config().settings;
    }
    isChecking_ = checking;
    refresh();
}

void PredictionCard::setPreflight(const Preflight& result) {
    result_ = result;
    isChecking_ = false;
    measuredSettings_ = settingsThatAffectSpeed(settingsAtCheckStart_.value_or(document_.config().settings));
    settingsAtCheckStart_.reset();
    measuredAt_ = QDateTime::currentDateTimeUtc();
    ageTimer_.start();
    refresh();
}

void PredictionCard::clear() {
    result_.reset();
    ageTimer_.stop();
    refresh();
}

QString PredictionCard::ageText() const {
    if (!result_) {
        return {};
    }
    const qint64 minutes = measuredAt_.secsTo(QDateTime::currentDateTimeUtc()) / 60;
    if (minutes < 1) {
        return tr("measured just now");
    }
    return minutes < 120 ? tr("measured %1 min ago").arg(minutes) : tr("measured %1 h ago").arg(minutes / 60);
}

QList<Forecast> PredictionCard::forecastsToShow(bool isCurrent) const {
    if (!result_) {
        return {};
    }
    QList<Forecast> forecasts = result_->forecasts;
    if (!isCurrent && forecasts.size() > 1) { // The user may have chosen another policy, and the highlight follows.
        const TrainingMode mode = requestedTrainingMode(document_.config().settings);
        for (Forecast& forecast : forecasts) {
            forecast.chosen = forecast.mode == mode;
        }
    }
    return forecasts;
}

PredictionCard::Note PredictionCard::makeNote(bool isCurrent) const {
    if (isChecking_) {
        return {tr("Checking the hosts…")};
    }
    if (!result_) {
        return {tr("A trial of a few seconds tells how fast this run would be.")};
    }
    if (!isCurrent) {
        return {.text = tr("The settings have changed since."), .tone = "warning"};
    }
    const Preflight& result = *result_;
    const auto error = std::ranges::find(result.findings, Finding::Level::Error, &Finding::level);
    if (error != result.findings.end()) {
        constexpr int maxReasonPixels = 1200;
        const QString reason = wording(messageAboutHost(error->host, error->text)).simplified();
        const QString shortReason = fontMetrics().elidedText(reason, Qt::ElideRight, maxReasonPixels);
        return {.text = tr("The check failed. %1").arg(shortReason), .tone = "danger"};
    }
    if (result.advice) {
        return {wording(*result.advice)};
    }
    if (result.forecasts.isEmpty()) {
        return {tr("The check passed. It has no speed to predict for this run.")};
    }
    return {tr("Samples per second.")};
}

void PredictionCard::refresh() {
    const RunConfig& config = document_.config();
    const bool isCurrent = measuredSettings_ == settingsThatAffectSpeed(config.settings);
    bars_->display(forecastsToShow(isCurrent), isCurrent);
    ageLabel_->setText(ageText());

    const Note note = makeNote(isCurrent);
    noteLabel_->setText(note.text);
    setTone(noteLabel_, note.tone);

    const bool needsCheck = !result_ || !isCurrent || !result_->passed();
    checkButton_->setText(result_ ? tr("Check again") : tr("Check hosts"));
    checkButton_->setVisible(needsCheck && !isChecking_);
    setDisabledReason(checkButton_, config.isValid() ? QString() : tr("The run file has problems."));
}

} // namespace paceline
