#include "ui/editor/prediction_card.h"

#include "core/runfile/fields/cluster_names.h"
#include "core/support/files.h"
#include "core/support/number_text.h"
#include "core/support/wording.h"
#include "ui/editor/form/field_row.h"
#include "ui/widgets/parts.h"

#include <QPainter>

namespace paceline {
namespace {

constexpr int forecastPitch = 26;

QJsonObject whatDecidesSpeed(QJsonObject settings) {
    settings.remove("name");
    settings.remove("output");
    for (const QString key : {"epochs", "steps", "lr", "seed", "scheduler"}) {
        setValueAt(settings, "training." + key, QJsonValue());
    }
    return settings;
}

/// The forecast that is for these settings, by its name.
QString forecastNameFor(const QJsonObject& settings) {
    const QString policy = valueAt(settings, "ddp.policy").toString();
    return soloRank(settings)                                        ? "solo"
           : policy == "sync" && rebalancingOf(settings) == "always" ? "balanced_sync"
                                                                     : policy;
}

} // namespace

class PredictionCard::Bars : public QWidget {
public:
    explicit Bars(const Theme& theme) : theme_(theme) {}

    void display(QList<Forecast> forecasts, bool current) {
        forecasts_ = std::move(forecasts);
        current_ = current;
        QStringList lines;
        for (const Forecast& forecast : forecasts_) {
            lines << PredictionCard::tr("%1: %2 samples/s")
                         .arg(wording(forecast.label), countText(forecast.samplesPerSecond));
        }
        setAccessibleDescription(lines.join('\n'));
        setToolTip(plainTip(lines.join('\n')));
        setFixedHeight(forecastPitch * static_cast<int>(forecasts_.size()));
        setVisible(!forecasts_.isEmpty());
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        const auto figureOf = [](double speed) { return PredictionCard::tr("%1/s").arg(countText(speed)); };
        const double most = std::ranges::max(forecasts_, {}, &Forecast::samplesPerSecond).samplesPerSecond;
        const int labels = std::min(136, width() * 2 / 5);
        const int room = width() - labels - fontMetrics().horizontalAdvance(figureOf(most)) - 20;
        for (int row = 0; row < forecasts_.size(); ++row) {
            const Forecast& forecast = forecasts_[row];
            const QRectF line(0, row * forecastPitch, width(), forecastPitch);
            QFont weight = font();
            weight.setWeight(forecast.chosen ? QFont::DemiBold : QFont::Normal);
            painter.setFont(weight);
            painter.setPen(theme_.colour(current_ ? "text" : "muted"));
            painter.drawText(line, Qt::AlignVCenter,
                             painter.fontMetrics().elidedText(wording(forecast.label), Qt::ElideMiddle, labels - 8));
            painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, figureOf(forecast.samplesPerSecond));
            painter.setPen(Qt::NoPen);
            painter.setBrush(theme_.colour(!forecast.chosen ? "border" : current_ ? "accent" : "muted"));
            const double length = most > 0 ? room * forecast.samplesPerSecond / most : 0;
            painter.drawRoundedRect(QRectF(labels, line.top() + 4, std::max(2.0, length), forecastPitch - 8), 3, 3);
        }
    }

private:
    const Theme& theme_;
    QList<Forecast> forecasts_;
    bool current_ = true;
};

PredictionCard::PredictionCard(RunDocument& document, const Theme& theme)
    : document_(document), age_(new ElidedLabel("muted")), bars_(new Bars(theme)),
      note_(makeFormNote("predictionNote")), check_(makeButton({}, "checkForPrediction", "link")) {
    setObjectName("predictionCard");
    age_->setObjectName("predictionAge");
    bars_->setObjectName("predictionBars");
    bars_->setAccessibleName(tr("Predicted speed"));
    auto* title = new ElidedLabel("heading");
    title->setText(tr("Predicted on these hosts"));
    auto* foot = new QHBoxLayout;
    foot->addWidget(note_, 1);
    foot->addWidget(check_);
    QVBoxLayout* layout = makeCard(this);
    layout->setContentsMargins(16, 12, 16, 12);
    layout->setSpacing(8);
    layout->addLayout(makeRow({title}, {age_}));
    layout->addWidget(bars_);
    layout->addLayout(foot);
    clock_.setInterval(20'000);
    connect(&clock_, &QTimer::timeout, this, [this] { age_->setText(ageText()); });
    connect(check_, &QPushButton::clicked, this, &PredictionCard::checkRequested);
    connect(&document, &RunDocument::checked, this, &PredictionCard::refresh);
}

void PredictionCard::setChecking(bool checking) {
    if (!std::exchange(checking_, checking) && checking) {
        checkBegunWith_ = document_.config().settings;
    }
    refresh();
}

void PredictionCard::setPreflight(const Preflight& result) {
    result_ = result;
    checking_ = false;
    measuredFor_ = whatDecidesSpeed(std::exchange(checkBegunWith_, std::nullopt).value_or(document_.config().settings));
    measuredAt_ = QDateTime::currentDateTimeUtc();
    clock_.start();
    refresh();
}

void PredictionCard::clear() {
    result_.reset();
    clock_.stop();
    refresh();
}

QString PredictionCard::ageText() const {
    const qint64 minutes = measuredAt_.secsTo(QDateTime::currentDateTimeUtc()) / 60;
    return !result_        ? QString()
           : minutes < 1   ? tr("measured just now")
           : minutes < 120 ? tr("measured %1 min ago").arg(minutes)
                           : tr("measured %1 h ago").arg(minutes / 60);
}

void PredictionCard::refresh() {
    const RunConfig& config = document_.config();
    const bool current = measuredFor_ == whatDecidesSpeed(config.settings);
    const Preflight result = result_.value_or(Preflight());
    QList<Forecast> forecasts = result.forecasts;
    for (Forecast& forecast : forecasts) {
        forecast.chosen =
            current || forecasts.size() == 1 ? forecast.chosen : forecast.name == forecastNameFor(config.settings);
    }
    bars_->display(forecasts, current);
    age_->setText(ageText());
    const auto failure = std::ranges::find(result.findings, Finding::Level::Error, &Finding::level);
    const bool failed = failure != result.findings.end();
    QString note;
    if (checking_) {
        note = tr("Checking the hosts…");
    } else if (!result_) {
        note = tr("A trial of a few seconds tells how fast this run would be.");
    } else if (!current) {
        note = tr("The settings have changed since.");
    } else if (failed) {
        const QString reason = wording(Incident{{}, {}, failure->host, failure->text}.located());
        note = tr("The check failed. %1").arg(fontMetrics().elidedText(reason.simplified(), Qt::ElideRight, 1200));
    } else {
        note = result.advice         ? wording(*result.advice)
               : forecasts.isEmpty() ? tr("The check passed. It has no speed to predict for this run.")
                                     : tr("Samples per second.");
    }
    note_->setText(note);
    setTone(note_, checking_ || !result_ ? "" : !current ? "warning" : failed ? "danger" : "");
    check_->setText(result_ ? tr("Check again") : tr("Check hosts"));
    check_->setVisible(!checking_ && (!result_ || !current || failed));
    setBlocked(check_, config.isValid() ? QString() : tr("The run file has problems."));
}

} // namespace paceline
