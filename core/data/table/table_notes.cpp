#include "core/data/table/table_notes.h"

#include "core/data/table/column_statistics.h"

#include <filesystem>
#include <utility>

namespace paceline {
namespace {

/// Adds the note, with the items as its last argument, unless there are no items.
void addListNote(std::vector<Message>& notes, Message note, const std::vector<std::string>& items) {
    if (!items.empty()) {
        notes.push_back(std::move(note).arg(shortList(items)));
    }
}

/// An item such as "age (177)" for each column of that kind whose count isn't 0.
std::vector<std::string> columnsWithCounts(const std::vector<TableColumn>& columns, const std::vector<int64_t>& counts,
                                           ColumnKind kind) {
    std::vector<std::string> items;
    for (size_t index = 0; index < columns.size(); ++index) {
        const ColumnKind columnKind = columns[index].categories.empty() ? ColumnKind::Numbers : ColumnKind::Text;
        if (counts[index] > 0 && columnKind == kind) {
            items.push_back(columns[index].name + " (" + std::to_string(counts[index]) + ")");
        }
    }
    return items;
}

} // namespace

std::vector<Message> droppedColumnNotes(const ColumnChoice& choice) {
    std::vector<Message> notes;
    if (choice.isFromEarlierWeights) {
        addListNote(
            notes,
            message("table_note", "Dropped, as the weights that the run starts from have no input for them: %1."),
            choice.unwanted);
    } else {
        addListNote(notes, message("table_note", "Dropped by the settings: %1."), choice.unwanted);
    }
    addListNote(notes, message("table_note", "Dropped as row counters: %1."), choice.counters);
    addListNote(notes, message("table_note", "Row counters that stay inputs, as reader_version is 1: %1."),
                choice.keptCounters);
    addListNote(notes, message("table_note", "Dropped as text that is nearly unique: %1."), choice.nearlyUnique);
    addListNote(notes, message("table_note", "Dropped as dates: %1."), choice.dates);
    addListNote(notes, message("table_note", "Dropped as empty: %1."), choice.empty);
    return notes;
}

std::vector<Message> encodedColumnNotes(const ColumnChoice& choice) {
    std::vector<int64_t> categoryCounts;
    std::vector<std::string> mergedSpellings;
    categoryCounts.reserve(choice.columns.size());
    for (const TableColumn& column : choice.columns) {
        categoryCounts.push_back(static_cast<int64_t>(column.categories.size()));
        for (const auto& [spelling, category] : column.spellings) {
            mergedSpellings.push_back(std::string(spelling).append(" = ").append(category));
        }
    }
    std::vector<Message> notes;
    addListNote(notes, message("table_note", "One-hot encoded, with the number of categories: %1."),
                columnsWithCounts(choice.columns, categoryCounts, ColumnKind::Text));
    addListNote(notes, message("table_note", "Only the %1 commonest values are categories in: %2.").arg(maxCategories),
                choice.truncated);
    addListNote(notes, message("table_note", "Taken for the same category: %1."), mergedSpellings);
    return notes;
}

std::vector<Message> missingValueNotes(const TableRows& rows, const TableValues& values,
                                       const std::vector<TableColumn>& columns) {
    const std::string file = std::filesystem::path(rows.file().path()).filename().string();
    std::vector<Message> notes;
    if (!rows.skippedLines().empty()) {
        notes.push_back(message("table_note", "Rows of %1 that are skipped, as they have no label or nothing else: %2. "
                                              "The first is row %3.")
                            .arg(file)
                            .arg(rows.skippedLines().size())
                            .arg(rows.skippedLines().front()));
    }
    addListNote(notes,
                message("table_note", "Missing numbers in %1 are filled with the training rows' median: %2.").arg(file),
                columnsWithCounts(columns, values.missingCounts(), ColumnKind::Numbers));
    addListNote(notes, message("table_note", "Missing text in %1 is encoded as all zeros: %2.").arg(file),
                columnsWithCounts(columns, values.missingCounts(), ColumnKind::Text));
    addListNote(
        notes,
        message("table_note", "Text in %1 that is none of the categories is encoded as all zeros: %2.").arg(file),
        columnsWithCounts(columns, values.unknownCounts(), ColumnKind::Text));
    return notes;
}

} // namespace paceline
