#pragma once

#include "core/preflight/preflight.h"
#include "ui/shared/run_document.h"
#include "ui/theme/theme.h"

#include <QDateTime>
#include <QWidget>

class QLabel;
class QPushButton;

namespace paceline {

/// What the last check of the hosts predicts, how old that is, and whether it is still about these settings.
class PredictionCard : public QWidget {
    Q_OBJECT

public:
    PredictionCard(RunDocument& document, const Theme& theme);

    void setChecking(bool checking);
    /// It is taken to be about the settings at the last setChecking(true), or else the present ones.
    void setPreflight(const Preflight& result);
    /// Forgets the result, which was another file's.
    void clear();

Q_SIGNALS:
    void checkRequested();

private:
    class Bars;

    void refresh();
    [[nodiscard]] QString ageText() const;

    RunDocument& document_;
    bool checking_ = false;
    std::optional<QJsonObject> checkBegunWith_;
    std::optional<Preflight> result_;
    QJsonObject measuredFor_;
    QDateTime measuredAt_;
    QTimer clock_;
    QLabel* age_;
    Bars* bars_;
    QLabel* note_;
    QPushButton* check_;
};

} // namespace paceline
