#include "ui/runs/run_table_model.h"

#include "ui/figures/tables.h"
#include "ui/widgets/parts.h"

namespace paceline {
namespace {

QVariant runColumnAlignment(int column) {
    const bool figure =
        column != tickColumn && QList{RunOrder::Steps, RunOrder::Loss, RunOrder::Speed}.contains(orderOfColumn(column));
    return static_cast<int>((figure ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
}

const char* listedStageColour(Stage stage) {
    return stage == Stage::Failed    ? "danger"
           : stage == Stage::Stopped ? "warning"
           : stage == Stage::Queued  ? "muted"
           : isOver(stage)           ? "text"
                                     : "good";
}

} // namespace

bool RunTableModel::replace(std::vector<ListedRun> runs) {
    const auto pathOf = [](const ListedRun& run) { return run.directory.path(); };
    if (std::ranges::equal(runs, runs_, {}, pathOf, pathOf)) {
        runs_ = std::move(runs);
        if (!runs_.empty()) {
            Q_EMIT dataChanged(index(0, 0), index(rowCount({}) - 1, runTableColumns - 1));
        }
        return false;
    }
    beginResetModel();
    runs_ = std::move(runs);
    endResetModel();
    return true;
}

void RunTableModel::markSorted(int column, Qt::SortOrder order) {
    sorted_ = {column, order};
    Q_EMIT headerDataChanged(Qt::Horizontal, 0, runTableColumns - 1);
}

QVariant RunTableModel::headerData(int column, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return role == Qt::TextAlignmentRole ? runColumnAlignment(column) : QVariant();
    }
    const QStringList headings = {QString(),    tr("Run"),  tr("State"),     tr("Started"),      tr("Steps"),
                                  tr("Policy"), tr("Loss"), tr("Samples/s"), tr("Tags and note")};
    return headings.value(column) + (column != sorted_.first ? "" : sorted_.second == Qt::AscendingOrder ? " ↑" : " ↓");
}

QVariant RunTableModel::data(const QModelIndex& cell, int role) const {
    const ListedRun& run = at(cell.row());
    if (cell.column() == tickColumn) {
        return role == Qt::AccessibleTextRole ? QVariant(tr("Select %1").arg(run.directory.name())) : QVariant();
    }
    const RunOrder column = orderOfColumn(cell.column());
    switch (role) {
    case Qt::DisplayRole:
        return textOf(run, column).left(200).simplified();
    case Qt::TextAlignmentRole:
        return runColumnAlignment(cell.column());
    case Qt::ForegroundRole:
        return theme_.colour(column == RunOrder::State                                 ? listedStageColour(run.stage)
                             : column == RunOrder::Started || column == RunOrder::Tags ? "muted"
                                                                                       : "text");
    case Qt::ToolTipRole:
        return plainTip(column == RunOrder::Name   ? run.directory.name() + "\n" + run.directory.path()
                        : column == RunOrder::Tags ? textOf(run, column).left(600)
                                                   : QString());
    default:
        return {};
    }
}

QString RunTableModel::textOf(const ListedRun& run, RunOrder column) {
    switch (column) {
    case RunOrder::Name:
        return run.directory.name();
    case RunOrder::State:
        return Figures::stage(run.stage).first;
    case RunOrder::Started:
        return run.created.toLocalTime().toString("yyyy-MM-dd HH:mm");
    case RunOrder::Steps:
        return run.totalSteps > run.step ? tr("%1 of %2").arg(countText(run.step), countText(run.totalSteps))
                                         : countText(run.step);
    case RunOrder::Policy:
        return run.policy().isEmpty() ? countText({}) : run.policy();
    case RunOrder::Loss:
        return valueText(run.loss);
    case RunOrder::Speed:
        return countText(run.samplesPerSecond);
    case RunOrder::Tags:
        return run.notes.tags.join(", ") + (run.notes.tags.isEmpty() || run.notes.note.isEmpty() ? "" : " · ") +
               run.notes.note;
    }
    return {};
}

} // namespace paceline
