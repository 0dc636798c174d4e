#pragma once

// A run's headline tiles and its tables, as plain text in the user's language. The window and reports show the same.
//
// A tone says how something should be coloured. It is the name of a colour token (good, warning or danger), or empty.

#include "core/runs/summary/summary.h"

#include <QCoreApplication>

namespace paceline {

/// One headline metric of a run, such as its loss.
struct Tile {
    QString label = {};
    QString value = {};
    QString aside = {}; ///< Small text beside the value, such as its unit.
    /// Whether a narrow window may leave the tile out, because a chart shows its value too.
    bool isOptional = false;
};

/// A table whose cells are plain text.
struct Table {
    QStringList headings = {};
    QString alignment = {}; ///< One letter for each column: l for left, or r for right.
    QList<QStringList> rows = {};
    QStringList tones = {}; ///< The tone of each row. The list is empty if no row has one.

    bool operator==(const Table&) const = default;
};

/// A run's stage as a capitalised word, and the tone to show it in.
struct StageBadge {
    QString word = {};
    QString tone = {};
};

/// Makes the tiles and the tables of one run.
class Figures {
    Q_DECLARE_TR_FUNCTIONS(paceline::Figures)

public:
    static QList<Tile> tiles(const RunData& data, const Summary& summary);
    /// Each rank's speed, memory and state.
    static Table ranks(const RunData& data, const Summary& summary);
    /// The last `maxRows` entries of the event log, oldest first.
    static Table events(const RunData& data, size_t maxRows = 1000);
    /// The last `maxRows` changes in the verdict of Local SGD's divergence guard, oldest first.
    static Table guard(const RunData& data, size_t maxRows);
    /// Each host's hardware, software and latest load.
    static Table hosts(const RunData& data);
    /// The run's checkpoints and published weights. It reads the run's directory.
    static Table checkpoints(const RunData& data);
    /// The share of each kind of span in each rank's recorded time, or in an interval of the run's clock.
    static Table timeByRank(const RunData& data, std::optional<std::pair<double, double>> interval = {});

    /// The rank with its host and device: "0  desk · cuda:0".
    static QString rankLabel(const RunData& data, int rank);
    /// With `stopping`, the badge says so in place of the stage.
    static StageBadge stage(RunStage stage, bool stopping = false);

private:
    static Tile divergenceTile(const RunData& data, const Summary& summary);
    static Tile timeTile(const RunData& data, const Summary& summary);
    static Tile localStepsTile(const Summary& summary);
    static void insertGpuColumns(Table& ranks, const RunData& data);
};

} // namespace paceline
