#include "core/data/table/table_notes.h"

#include <filesystem>
#include <utility>

namespace paceline {
namespace {

/// The list is the note's last argument.
void noteList(std::vector<Message>& notes, Message note, const std::vector<std::string>& items) {
    if (!items.empty()) {
        notes.push_back(std::move(note).arg(shortList(items)));
    }
}

/// Such as "age (177)", for the columns of one kind whose count isn't 0.
std::vector<std::string> countedColumns(const std::vector<TableColumn>& columns, const std::vector<int64_t>& counts,
                                        bool ofText) {
    std::vector<std::string> items;
    for (size_t index = 0; index < columns.size(); ++index) {
        if (counts[index] > 0 && columns[index].categories.empty() != ofText) {
            items.push_back(columns[index].name + " (" + std::to_string(counts[index]) + ")");
        }
    }
    return items;
}

} // namespace

std::vector<Message> droppedColumnNotes(const ColumnChoice& choice) {
    std::vector<Message> notes;
    noteList(notes,
             choice.isEarlier
                 ? message("table_note", "Dropped, as the weights that it starts from have no input for them: %1.")
                 : message("table_note", "Dropped by the settings: %1."),
             choice.unwanted);
    noteList(notes, message("table_note", "Dropped as row counters: %1."), choice.counters);
    noteList(notes, message("table_note", "Row counters that stay inputs, as reader_version is 1: %1."),
             choice.keptCounters);
    noteList(notes, message("table_note", "Dropped as text that is nearly unique: %1."), choice.nearlyUnique);
    noteList(notes, message("table_note", "Dropped as dates: %1."), choice.dates);
    noteList(notes, message("table_note", "Dropped as empty: %1."), choice.empty);
    return notes;
}

std::vector<Message> encodedColumnNotes(const ColumnChoice& choice) {
    std::vector<int64_t> counts;
    std::vector<std::string> spellings;
    counts.reserve(choice.columns.size());
    for (const TableColumn& column : choice.columns) {
        counts.push_back(static_cast<int64_t>(column.categories.size()));
        for (const auto& [other, usual] : column.spellings) {
            spellings.push_back(std::string(other).append(" = ").append(usual));
        }
    }
    std::vector<Message> notes;
    noteList(notes, message("table_note", "One-hot encoded, with the number of categories: %1."),
             countedColumns(choice.columns, counts, true));
    noteList(notes, message("table_note", "Only the %1 commonest values are categories in: %2.").arg(mostCategories),
             choice.cutShort);
    noteList(notes, message("table_note", "Taken for the same category: %1."), spellings);
    return notes;
}

std::vector<Message> gapNotes(const TableRows& rows, const TableValues& values,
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
    noteList(notes,
             message("table_note", "Missing numbers in %1 are filled with the training rows' median: %2.").arg(file),
             countedColumns(columns, values.missing(), false));
    noteList(notes, message("table_note", "Missing text in %1 is encoded as all zeros: %2.").arg(file),
             countedColumns(columns, values.missing(), true));
    noteList(notes,
             message("table_note", "Text in %1 that is none of the categories is encoded as all zeros: %2.").arg(file),
             countedColumns(columns, values.unknown(), true));
    return notes;
}

} // namespace paceline
