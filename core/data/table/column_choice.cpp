#include "core/data/table/column_choice.h"

#include "core/data/table/cell_text.h"
#include "core/data/table/column_survey.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

namespace paceline {
namespace {

std::vector<size_t> requiredColumns(const CsvFile& file, const std::vector<std::string>& names, const char* setting) {
    std::vector<size_t> columns;
    for (const std::string& name : names) {
        for (const size_t column : file.require(name, setting)) {
            if (std::ranges::count(columns, column) == 0) {
                columns.push_back(column);
            }
        }
    }
    return columns;
}

/// How often each value of a text column occurs.
struct ValueCounts {
    std::unordered_map<std::string, int64_t> inTraining; ///< 0 for a value that is only held out.
    int64_t filled = 0;

    /// As names and tickets are. A model could only learn them by heart.
    [[nodiscard]] bool isNearlyUnique() const {
        const int64_t values = std::ssize(inTraining);
        return values > 1 && (values == filled || (values > 10 && 2 * values > filled));
    }

    /// Counts the spellings of a value as its commonest one. Returns the others, each with that one.
    std::map<std::string, std::string> mergeSpellings() {
        std::unordered_map<std::string, std::string> commonest;
        for (const std::string& value : trainedValues()) {
            commonest.try_emplace(spellingKey(value), value);
        }
        std::map<std::string, std::string> others;
        for (auto& [value, count] : inTraining) {
            if (const auto usual = commonest.find(spellingKey(value));
                usual != commonest.end() && usual->second != value) {
                others[value] = usual->second;
                inTraining.at(usual->second) += std::exchange(count, 0);
            }
        }
        return others;
    }

    /// Commonest first.
    [[nodiscard]] std::vector<std::string> trainedValues() const {
        std::vector<std::pair<int64_t, std::string>> ranked;
        for (const auto& [value, count] : inTraining) {
            if (count > 0) {
                ranked.emplace_back(-count, value);
            }
        }
        std::ranges::sort(ranked);
        std::vector<std::string> values;
        std::ranges::transform(ranked, std::back_inserter(values), [](const auto& entry) { return entry.second; });
        return values;
    }
};

class ColumnChooser {
public:
    ColumnChooser(const TableRows& rows, const TableSpec& spec)
        : rows_(rows), file_(rows.file()), spec_(spec), named_(requiredColumns(file_, spec.columns, "columns")),
          dropped_(requiredColumns(file_, spec.dropColumns, "drop_columns")),
          categorical_(requiredColumns(file_, spec.categoricalColumns, "categorical_columns")) {}

    ColumnChoice choose(const std::vector<bool>& isTrained) {
        if (takeEarlier()) {
            return choice_;
        }
        const std::vector<size_t> candidates = wantedColumns();
        survey(candidates);
        countValues(isTrained);
        std::ranges::for_each(candidates, [this](size_t column) { decide(column); });
        keepLoneCounter(candidates);
        return choice_;
    }

private:
    static bool has(const std::vector<size_t>& columns, size_t column) {
        return std::ranges::count(columns, column) > 0;
    }

    /// A first column without a name is the index that pandas and R write.
    [[nodiscard]] bool isIndex(size_t column) const { return column == 0 && file_.names()[0] == "Unnamed: 0"; }
    [[nodiscard]] bool isAskedFor(size_t column) const { return has(named_, column) || has(categorical_, column); }

    /// The weights mean nothing unless each input stays what it was, whatever values the table has by now.
    bool takeEarlier() {
        std::vector<TableColumn> columns = spec_.earlier.columns;
        std::set<size_t> taken;
        for (TableColumn& column : columns) {
            const std::vector<size_t> places = placesOfName(file_.names(), column.name);
            const auto place = std::ranges::find_if(places, [&](size_t one) {
                return one != rows_.label() && !has(dropped_, one) && !taken.contains(one) &&
                       (named_.empty() || has(named_, one));
            });
            if (place == places.end() || (has(categorical_, *place) && column.categories.empty())) {
                return false;
            }
            taken.insert(column.index = *place);
        }
        const auto isLeftOut = [&](size_t one) { return one != rows_.label() && !taken.contains(one); };
        if (columns.empty() || std::ranges::any_of(named_, isLeftOut) || std::ranges::any_of(categorical_, isLeftOut)) {
            return false;
        }
        choice_ = {columns, true};
        for (size_t column = 0; column < file_.names().size(); ++column) {
            if (isLeftOut(column)) {
                choice_.unwanted.push_back(file_.names()[column]);
            }
        }
        return true;
    }

    std::vector<size_t> wantedColumns() {
        std::vector<size_t> columns = named_;
        for (size_t column = 0; column < file_.names().size(); ++column) {
            if (column != rows_.label() && (has(dropped_, column) || (!named_.empty() && !has(named_, column)))) {
                choice_.unwanted.push_back(file_.names()[column]);
            } else if (named_.empty()) {
                columns.push_back(column);
            }
        }
        std::erase_if(columns, [this](size_t column) { return column == rows_.label() || has(dropped_, column); });
        return columns;
    }

    void survey(const std::vector<size_t>& columns) {
        for (const size_t column : columns) {
            surveys_.try_emplace(column, file_.names()[column], column == 0);
        }
        rows_.eachSample([this](const CsvRow& row, size_t /*sample*/) {
            for (auto& [column, survey] : surveys_) {
                survey.add(row.cells[column]);
            }
        });
    }

    void countValues(const std::vector<bool>& isTrained) {
        for (const auto& [column, survey] : surveys_) {
            const bool isText =
                survey.kind() == ColumnKind::Text || (survey.kind() == ColumnKind::Dates && isAskedFor(column));
            if (isText || has(categorical_, column)) {
                counts_.try_emplace(column);
            }
        }
        if (counts_.empty()) {
            return;
        }
        rows_.eachSample([&](const CsvRow& row, size_t sample) {
            for (auto& [column, counts] : counts_) {
                if (!isMissingCell(row.cells[column])) {
                    counts.inTraining[row.cells[column]] += isTrained[sample] ? 1 : 0;
                    ++counts.filled;
                }
            }
        });
    }

    void decide(size_t column) {
        const std::string& name = file_.names()[column];
        const ColumnSurvey& survey = surveys_.at(column);
        const bool counts = isIndex(column) || (spec_.readerVersion > 1 && survey.counter().isCounter());
        if (counts && !isAskedFor(column)) {
            choice_.counters.push_back(name);
        } else if (const auto values = counts_.find(column); values != counts_.end()) {
            decideText(column, values->second);
        } else if (survey.kind() == ColumnKind::Numbers) {
            choice_.columns.push_back({name, column});
            if (survey.counter().isCounter() && !isAskedFor(column)) {
                choice_.keptCounters.push_back(name);
            }
        } else {
            (survey.kind() == ColumnKind::Dates ? choice_.dates : choice_.empty).push_back(name);
        }
    }

    /// In a table of nothing but x and y, x is the input, even if it goes up by one.
    void keepLoneCounter(std::vector<size_t> columns) {
        std::erase_if(columns,
                      [this](size_t column) { return isIndex(column) || surveys_.at(column).counter().isNamedSo(); });
        if (choice_.columns.empty() && columns.size() == 1 &&
            std::erase(choice_.counters, file_.names()[columns.front()]) > 0) {
            choice_.columns.push_back({file_.names()[columns.front()], columns.front()});
        }
    }

    void decideText(size_t column, ValueCounts& counts) {
        const std::string& name = file_.names()[column];
        if (counts.isNearlyUnique() && !isAskedFor(column)) {
            choice_.nearlyUnique.push_back(name);
            return;
        }
        std::map<std::string, std::string> spellings;
        if (!has(categorical_, column)) {
            spellings = counts.mergeSpellings();
        }
        std::vector<std::string> values = counts.trainedValues();
        if (values.empty()) {
            choice_.empty.push_back(name);
            return;
        }
        if (values.size() > mostCategories) {
            choice_.cutShort.push_back(name);
            values.resize(mostCategories);
        }
        std::ranges::sort(values);
        std::erase_if(spellings, [&](const auto& entry) { return !std::ranges::binary_search(values, entry.second); });
        choice_.columns.push_back({name, column, values, 0, spellings});
    }

    const TableRows& rows_;
    const CsvFile& file_;
    const TableSpec& spec_;
    std::vector<size_t> named_;
    std::vector<size_t> dropped_;
    std::vector<size_t> categorical_;
    std::map<size_t, ColumnSurvey> surveys_;
    std::map<size_t, ValueCounts> counts_;
    ColumnChoice choice_;
};

} // namespace

ColumnChoice ColumnChoice::of(const TableRows& rows, const TableSpec& spec, const std::vector<bool>& isTrained) {
    return ColumnChooser(rows, spec).choose(isTrained);
}

LabelChoice LabelChoice::of(const CsvFile& file, const TableSpec& spec) {
    if (!spec.label.empty()) {
        return {file.require(spec.label, "label").front()};
    }
    LabelChoice choice{file.names().size() - 1, true};
    for (const std::string& name : usualLabelNames()) {
        if (const std::vector<size_t> places = file.find(name); !places.empty() && choice.isForBeingLast) {
            choice = {places.front()};
        }
    }
    if (std::ranges::count(requiredColumns(file, spec.dropColumns, "drop_columns"), choice.column) > 0) {
        throw Failure(message("csv_label", "In %1, the column %2 would be the label, but it is dropped. Name the "
                                           "label's column in workload.dataset.label.")
                          .arg(file.path())
                          .arg(file.names()[choice.column]));
    }
    return choice;
}

} // namespace paceline
