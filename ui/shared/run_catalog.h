#pragma once

#include "core/runs/summary/run_list.h"
#include "ui/widgets/background.h"

#include <QTimer>

namespace paceline {

/// The user's runs, kept fresh in the background, whether they were launched here or from the command line.
class RunCatalog : public QObject {
    Q_OBJECT

public:
    RunCatalog();

    [[nodiscard]] const std::vector<ListedRun>& runs() const { return runs_; }
    /// False until the first listing has come.
    [[nodiscard]] bool isLoaded() const { return revision_.has_value(); }
    void refresh();

Q_SIGNALS:
    /// After the first listing, and after each that differs from the one before.
    void changed();
    void failed(const QString& reason);

private:
    std::vector<ListedRun> runs_;
    RunLister lister_; ///< Used by one background job at a time.
    std::optional<qint64> revision_;
    QString failure_;
    bool reading_ = false;
    bool again_ = false;
    QTimer next_;
    Background background_;
};

} // namespace paceline
