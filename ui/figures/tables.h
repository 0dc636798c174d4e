#pragma once

// The words and figures of a run, for the window and the report alike. All of it is plain text.

#include "core/runs/summary/summary.h"

#include <QCoreApplication>

namespace paceline {

struct Tile {
    QString label;
    QString value;
    QString aside;
};

struct Table {
    QStringList headings;
    QString alignment; ///< An l or an r for each column.
    QList<QStringList> rows = {};
    QStringList tones = {}; ///< For each row, if any: empty, warning or danger.

    bool operator==(const Table&) const = default;
};

class Figures {
    Q_DECLARE_TR_FUNCTIONS(paceline::Figures)

public:
    static QList<Tile> tiles(const RunData& data, const Summary& summary);
    static Table ranks(const RunData& data, const Summary& summary);
    static Table events(const RunData& data, size_t newest = 1000);
    /// The `newest` changes of the guard's verdict.
    static Table guard(const RunData& data, size_t newest);
    static Table hosts(const RunData& data);
    static Table checkpoints(const RunData& data);
    /// Each kind's share of a rank's recorded time, or of a stretch of the run's clock.
    static Table timeByRank(const RunData& data, std::optional<std::pair<double, double>> stretch = {});

    /// "0  desk · cuda:0"
    static QString rankLabel(const RunData& data, int rank);
    /// The stage as a capitalised word, and its tone: empty, good, warning or danger.
    static std::pair<QString, QString> stage(Stage stage, bool stopping = false);
};

/// How many kinds of span a legend needs: only a divided model has the last.
size_t spanKindsOf(const RunData& data);

/// The stretch of the run's clock that holds about its last `steps` steps, or a quarter as many windows; or a sixth as
/// many steps in micro-batches.
std::pair<double, double> lastStepsWindow(const RunData& data, int steps);

} // namespace paceline
