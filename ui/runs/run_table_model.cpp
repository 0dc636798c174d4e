#include "ui/runs/run_table_model.h"

#include "core/runs/summary/summary.h"
#include "ui/figures/tables.h"
#include "ui/widgets/parts.h"

namespace paceline {
namespace {

constexpr qsizetype maxRunCellLength = 200;
constexpr qsizetype maxRunToolTipLength = 600;

QVariant runColumnAlignment(int column) {
    const bool holdsNumbers = column != checkBoxColumn &&
                              QList{RunOrder::Steps, RunOrder::Loss, RunOrder::Speed}.contains(orderOfColumn(column));
    return static_cast<int>((holdsNumbers ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
}

const char* listedStageColour(RunStage stage) {
    switch (stage) {
    case RunStage::Failed:
        return "danger";
    case RunStage::Stopped:
        return "warning";
    case RunStage::Queued:
        return "muted";
    default:
        return isOver(stage) ? "text" : "good";
    }
}

const char* runCellColour(const ListedRun& run, RunOrder column) {
    if (column == RunOrder::State) {
        return listedStageColour(run.stage);
    }
    return column == RunOrder::Started || column == RunOrder::Tags ? "muted" : "text";
}

QString tagsAndNoteText(const RunNotes& notes) {
    const bool hasBoth = !notes.tags.isEmpty() && !notes.note.isEmpty();
    return notes.tags.join(", ") + (hasBoth ? " · " : "") + notes.note;
}

} // namespace

bool RunTableModel::setRuns(std::vector<ListedRun> runs) {
    const auto pathOf = [](const ListedRun& run) { return run.directory.path(); };
    const bool hasSameRows = std::ranges::equal(runs, runs_, {}, pathOf, pathOf);
    if (hasSameRows) {
        runs_ = std::move(runs);
        if (!runs_.empty()) {
            Q_EMIT dataChanged(index(0, 0), index(rowCount({}) - 1, runTableColumnCount - 1));
        }
        return false;
    }
    beginResetModel();
    runs_ = std::move(runs);
    endResetModel();
    return true;
}

void RunTableModel::setSortArrow(int column, Qt::SortOrder order) {
    sortColumn_ = column;
    sortOrder_ = order;
    Q_EMIT headerDataChanged(Qt::Horizontal, 0, runTableColumnCount - 1);
}

QVariant RunTableModel::headerData(int column, Qt::Orientation orientation, int role) const {
    if (role == Qt::TextAlignmentRole) {
        return runColumnAlignment(column);
    }
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    const QStringList headings = {QString(),    tr("Run"),  tr("State"),     tr("Started"),      tr("Steps"),
                                  tr("Policy"), tr("Loss"), tr("Samples/s"), tr("Tags and note")};
    QString heading = headings.value(column);
    if (column == sortColumn_) {
        heading += sortOrder_ == Qt::AscendingOrder ? " ↑" : " ↓";
    }
    return heading;
}

QVariant RunTableModel::data(const QModelIndex& cell, int role) const {
    const ListedRun& run = runAt(cell.row());
    if (cell.column() == checkBoxColumn) {
        return role == Qt::AccessibleTextRole ? QVariant(tr("Select %1").arg(run.directory.name())) : QVariant();
    }
    const RunOrder column = orderOfColumn(cell.column());
    switch (role) {
    case Qt::DisplayRole:
        return cellText(run, column).left(maxRunCellLength).simplified();
    case Qt::TextAlignmentRole:
        return runColumnAlignment(cell.column());
    case Qt::ForegroundRole:
        return theme_.colour(runCellColour(run, column));
    case Qt::ToolTipRole:
        return plainToolTip(cellToolTip(run, column));
    default:
        return {};
    }
}

QString RunTableModel::cellText(const ListedRun& run, RunOrder column) {
    switch (column) {
    case RunOrder::Name:
        return run.directory.name();
    case RunOrder::State:
        return Figures::stage(run.stage).word;
    case RunOrder::Started:
        return run.created.toLocalTime().toString("yyyy-MM-dd HH:mm");
    case RunOrder::Steps:
        return run.totalSteps > run.step ? tr("%1 of %2").arg(countText(run.step), countText(run.totalSteps))
                                         : countText(run.step);
    case RunOrder::Policy:
        return run.policy.isEmpty() ? countText({}) : run.policy;
    case RunOrder::Loss:
        return valueText(run.loss);
    case RunOrder::Speed:
        return throughputText(run.samplesPerSecond);
    case RunOrder::Tags:
        return tagsAndNoteText(run.notes);
    }
    return {};
}

QString RunTableModel::cellToolTip(const ListedRun& run, RunOrder column) {
    if (column == RunOrder::Name) {
        return run.directory.name() + "\n" + run.directory.path();
    }
    return column == RunOrder::Tags ? tagsAndNoteText(run.notes).left(maxRunToolTipLength) : QString();
}

} // namespace paceline
