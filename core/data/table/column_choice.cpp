#include "core/data/table/column_choice.h"

#include "core/data/table/cell_text.h"
#include "core/data/table/column_statistics.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <numeric>
#include <unordered_map>
#include <utility>

namespace paceline {
namespace {

bool listsColumn(const std::vector<size_t>& columns, size_t column) {
    return std::ranges::count(columns, column) > 0;
}

/// The columns that a setting names, each only once.
std::vector<size_t> columnsInSetting(const CsvFile& file, const std::vector<std::string>& names, const char* setting) {
    std::vector<size_t> columns;
    for (const std::string& name : names) {
        for (const size_t column : file.requireColumns(name, setting)) {
            if (!listsColumn(columns, column)) {
                columns.push_back(column);
            }
        }
    }
    return columns;
}

/// How often each value of a text column occurs.
struct ValueCounts {
    std::unordered_map<std::string, int64_t> inTraining; ///< The count is 0 for a value that is only held out.
    int64_t filledCells = 0;

    /// Names and ticket numbers are nearly unique. A model could only learn them by heart.
    [[nodiscard]] bool isNearlyUnique() const {
        constexpr int64_t fewValues = 10;
        const int64_t values = std::ssize(inTraining);
        const bool allDiffer = values > 1 && values == filledCells;
        const bool mostDiffer = values > fewValues && 2 * values > filledCells;
        return allDiffer || mostDiffer;
    }

    /// Counts all spellings of a value as its commonest spelling. Returns a map from each other spelling to that one.
    std::map<std::string, std::string> mergeSpellings() {
        std::unordered_map<std::string, std::string> commonestByKey;
        for (const std::string& value : trainedValues()) {
            commonestByKey.try_emplace(spellingKey(value), value);
        }
        std::map<std::string, std::string> otherSpellings;
        for (auto& [value, count] : inTraining) {
            const auto commonest = commonestByKey.find(spellingKey(value));
            if (commonest != commonestByKey.end() && commonest->second != value) {
                otherSpellings[value] = commonest->second;
                inTraining.at(commonest->second) += count;
                count = 0;
            }
        }
        return otherSpellings;
    }

    /// The values that occur in training, the commonest first. Ties are in alphabetical order.
    [[nodiscard]] std::vector<std::string> trainedValues() const {
        std::vector<std::pair<int64_t, std::string>> ranked;
        for (const auto& [value, count] : inTraining) {
            if (count > 0) {
                ranked.emplace_back(-count, value);
            }
        }
        std::ranges::sort(ranked);
        std::vector<std::string> values;
        values.reserve(ranked.size());
        for (const auto& [negatedCount, value] : ranked) {
            values.push_back(value);
        }
        return values;
    }
};

/// Makes a ColumnChoice. It reads the samples twice: to infer each column's type, and to count the values of text
/// columns.
class ColumnChooser {
public:
    ColumnChooser(const TableRows& rows, const TableSpec& spec)
        : rows_(rows), names_(rows.file().names()), spec_(spec),
          named_(columnsInSetting(rows.file(), spec.columns, "columns")),
          dropped_(columnsInSetting(rows.file(), spec.dropColumns, "drop_columns")),
          categorical_(columnsInSetting(rows.file(), spec.categoricalColumns, "categorical_columns")) {}

    ColumnChoice choose(const std::vector<bool>& isTrained) {
        if (std::optional<ColumnChoice> earlierChoice = matchEarlierColumns()) {
            return std::move(*earlierChoice);
        }
        for (size_t column = 0; column < names_.size(); ++column) {
            if (column != rows_.labelColumn() && !settingsAllow(column)) {
                choice_.unwanted.push_back(names_[column]);
            }
        }
        const std::vector<size_t> candidates = candidateColumns();
        collectStatistics(candidates);
        countTextValues(isTrained);
        for (const size_t column : candidates) {
            decide(column);
        }
        keepLoneCounter(candidates);
        return choice_;
    }

private:
    /// A first column without a name is the index that pandas and R write.
    [[nodiscard]] bool isIndex(size_t column) const { return column == 0 && names_[0] == "Unnamed: 0"; }

    /// A column that the user asks for is never dropped as a counter, as dates or as nearly unique.
    [[nodiscard]] bool isAskedFor(size_t column) const {
        return listsColumn(named_, column) || listsColumn(categorical_, column);
    }

    [[nodiscard]] bool settingsAllow(size_t column) const {
        const bool isSelected = named_.empty() || listsColumn(named_, column);
        return !listsColumn(dropped_, column) && isSelected;
    }

    [[nodiscard]] bool mayBeInput(size_t column) const {
        return column != rows_.labelColumn() && settingsAllow(column);
    }

    /// The weights that a run starts from mean nothing unless each input stays what it was, whatever values the table
    /// has by now. The result is empty if there are no such weights, or if the table or the settings contradict them.
    [[nodiscard]] std::optional<ColumnChoice> matchEarlierColumns() const {
        if (spec_.earlier.columns.empty()) {
            return std::nullopt;
        }
        ColumnChoice choice{.columns = spec_.earlier.columns, .isFromEarlierWeights = true};
        std::vector<size_t> matched;
        const auto isAvailable = [&](size_t column) { return mayBeInput(column) && !listsColumn(matched, column); };
        for (TableColumn& input : choice.columns) {
            const std::vector<size_t> sameName = findColumnsByName(names_, input.name);
            const auto found = std::ranges::find_if(sameName, isAvailable);
            if (found == sameName.end()) {
                return std::nullopt;
            }
            const bool hasBecomeCategorical = listsColumn(categorical_, *found) && input.categories.empty();
            if (hasBecomeCategorical) {
                return std::nullopt;
            }
            input.index = *found;
            matched.push_back(*found);
        }
        for (size_t column = 0; column < names_.size(); ++column) {
            if (column == rows_.labelColumn() || listsColumn(matched, column)) {
                continue;
            }
            if (isAskedFor(column)) {
                return std::nullopt;
            }
            choice.unwanted.push_back(names_[column]);
        }
        return choice;
    }

    /// The order is that of the setting `columns`, or else the file's.
    [[nodiscard]] std::vector<size_t> candidateColumns() const {
        std::vector<size_t> columns = named_;
        if (columns.empty()) {
            columns.resize(names_.size());
            std::iota(columns.begin(), columns.end(), size_t{0});
        }
        std::erase_if(columns, [this](size_t column) { return !mayBeInput(column); });
        return columns;
    }

    void collectStatistics(const std::vector<size_t>& columns) {
        for (const size_t column : columns) {
            statistics_.try_emplace(column, names_[column], column == 0);
        }
        rows_.forEachSample([this](const CsvRow& row, size_t /*sample*/) {
            for (auto& [column, statistics] : statistics_) {
                statistics.add(row.cells[column]);
            }
        });
    }

    void countTextValues(const std::vector<bool>& isTrained) {
        for (const auto& [column, statistics] : statistics_) {
            const ColumnKind kind = statistics.kind();
            const bool usesDatesAsText = kind == ColumnKind::Dates && isAskedFor(column);
            const bool isText = kind == ColumnKind::Text || usesDatesAsText;
            if (isText || listsColumn(categorical_, column)) {
                textValues_.try_emplace(column);
            }
        }
        if (textValues_.empty()) {
            return;
        }
        rows_.forEachSample([&](const CsvRow& row, size_t sample) {
            for (auto& [column, counts] : textValues_) {
                if (!isMissingCell(row.cells[column])) {
                    counts.inTraining[row.cells[column]] += isTrained[sample] ? 1 : 0;
                    ++counts.filledCells;
                }
            }
        });
    }

    void decide(size_t column) {
        const std::string& name = names_[column];
        const ColumnStatistics& statistics = statistics_.at(column);
        const bool isCounter = statistics.rowCounter().isCounter();
        const bool isDroppableCounter = isIndex(column) || (spec_.readerVersion > 1 && isCounter);
        if (isDroppableCounter && !isAskedFor(column)) {
            choice_.counters.push_back(name);
        } else if (textValues_.contains(column)) {
            decideText(column, textValues_.at(column));
        } else if (statistics.kind() == ColumnKind::Numbers) {
            choice_.columns.push_back({.name = name, .index = column});
            if (isCounter && !isAskedFor(column)) {
                choice_.keptCounters.push_back(name);
            }
        } else if (statistics.kind() == ColumnKind::Dates) {
            choice_.dates.push_back(name);
        } else {
            choice_.empty.push_back(name);
        }
    }

    void decideText(size_t column, ValueCounts& counts) {
        const std::string& name = names_[column];
        if (counts.isNearlyUnique() && !isAskedFor(column)) {
            choice_.nearlyUnique.push_back(name);
            return;
        }
        std::map<std::string, std::string> spellings;
        if (!listsColumn(categorical_, column)) {
            spellings = counts.mergeSpellings();
        }
        std::vector<std::string> categories = counts.trainedValues();
        if (categories.empty()) {
            choice_.empty.push_back(name);
            return;
        }
        if (categories.size() > maxCategories) {
            choice_.truncated.push_back(name);
            categories.resize(maxCategories);
        }
        std::ranges::sort(categories);
        std::erase_if(spellings,
                      [&](const auto& entry) { return !std::ranges::binary_search(categories, entry.second); });
        choice_.columns.push_back({.name = name, .index = column, .categories = categories, .spellings = spellings});
    }

    /// In a table of nothing but x and y, x is the input, even if it goes up by one from row to row.
    void keepLoneCounter(std::vector<size_t> candidates) {
        std::erase_if(candidates, [this](size_t column) {
            return isIndex(column) || statistics_.at(column).rowCounter().hasCounterName();
        });
        if (!choice_.columns.empty() || candidates.size() != 1) {
            return;
        }
        const size_t column = candidates.front();
        const bool wasDroppedAsCounter = std::erase(choice_.counters, names_[column]) > 0;
        if (wasDroppedAsCounter) {
            choice_.columns.push_back({.name = names_[column], .index = column});
        }
    }

    const TableRows& rows_;
    const std::vector<std::string>& names_;
    const TableSpec& spec_;
    /// These three are the settings `columns`, `drop_columns` and `categorical_columns`.
    std::vector<size_t> named_;
    std::vector<size_t> dropped_;
    std::vector<size_t> categorical_;
    std::map<size_t, ColumnStatistics> statistics_; ///< It has an entry for each candidate.
    std::map<size_t, ValueCounts> textValues_;      ///< It has an entry for each candidate that is taken as text.
    ColumnChoice choice_;
};

LabelChoice defaultLabelColumn(const CsvFile& file) {
    for (const std::string& name : usualLabelNames()) {
        const std::vector<size_t> columns = file.findColumns(name);
        if (!columns.empty()) {
            return {.column = columns.front()};
        }
    }
    return {.column = file.names().size() - 1, .isLastByDefault = true};
}

} // namespace

ColumnChoice chooseInputColumns(const TableRows& rows, const TableSpec& spec, const std::vector<bool>& isTrained) {
    return ColumnChooser(rows, spec).choose(isTrained);
}

LabelChoice chooseLabelColumn(const CsvFile& file, const TableSpec& spec) {
    if (!spec.label.empty()) {
        return {.column = file.requireColumns(spec.label, "label").front()};
    }
    const LabelChoice choice = defaultLabelColumn(file);
    if (listsColumn(columnsInSetting(file, spec.dropColumns, "drop_columns"), choice.column)) {
        throw Failure(message("csv_label", "In %1, the column %2 would be the label, but it is dropped. Name the "
                                           "label's column in workload.dataset.label.")
                          .arg(file.path())
                          .arg(file.names()[choice.column]));
    }
    return choice;
}

} // namespace paceline
