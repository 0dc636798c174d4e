#pragma once

#include "core/preflight/preflight.h"
#include "ui/shared/run_document.h"
#include "ui/theme/theme.h"

#include <QDateTime>
#include <QWidget>

class QLabel;
class QPushButton;

namespace paceline {

/// Shows the throughput that the last check of the hosts predicts for each way to train. It also says how old that
/// prediction is, and whether the settings have changed since.
class PredictionCard : public QWidget {
    Q_OBJECT

public:
    PredictionCard(RunDocument& document, const Theme& theme);

    void setChecking(bool checking);
    /// The result belongs to the settings as they were at the last setChecking(true). If there was no such call, it
    /// belongs to the current settings.
    void setPreflight(const Preflight& result);
    /// Forgets the result. Call it when another file is opened.
    void clear();

Q_SIGNALS:
    void checkRequested();

private:
    class ForecastBars;

    /// The sentence below the bars.
    struct Note {
        QString text = {};
        QString tone = {};
    };

    void refresh();
    /// `isCurrent` is false if a setting that affects the speed has changed since the check.
    [[nodiscard]] QList<Forecast> forecastsToShow(bool isCurrent) const;
    [[nodiscard]] Note makeNote(bool isCurrent) const;
    [[nodiscard]] QString ageText() const;

    RunDocument& document_;
    bool isChecking_ = false;
    std::optional<Settings> settingsAtCheckStart_;
    std::optional<Preflight> result_;
    QJsonObject measuredSettings_; ///< The settings of the last check, without those that don't affect the speed.
    QDateTime measuredAt_;
    QTimer ageTimer_;
    QLabel* ageLabel_;
    ForecastBars* bars_;
    QLabel* noteLabel_;
    QPushButton* checkButton_;
};

} // namespace paceline
