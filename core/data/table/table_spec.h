#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace paceline {

/// How one column of a table becomes inputs.
struct TableColumn {
    std::string name; ///< Its number from 0, if no header names it.
    size_t index = 0;
    /// Sorted, with an input for each. Empty for a column of numbers, which is one input.
    std::vector<std::string> categories = {};
    double fill = 0; ///< For a missing number.
    /// Other spellings in the training file, each with its category.
    std::map<std::string, std::string> spellings = {};

    [[nodiscard]] size_t inputCount() const { return categories.empty() ? 1 : categories.size(); }
};

/// All that turns a table's row into a sample.
struct TableEncoding {
    std::vector<TableColumn> columns;
    std::string labelColumn;
    std::vector<std::string> classes; ///< Sorted. Empty if the labels are numbers.

    /// Such as age, sex=female and sex=male.
    [[nodiscard]] std::vector<std::string> inputNames() const {
        std::vector<std::string> names;
        for (const TableColumn& column : columns) {
            for (size_t input = 0; input < column.inputCount(); ++input) {
                names.push_back(column.name + (column.categories.empty() ? "" : "=" + column.categories[input]));
            }
        }
        return names;
    }
};

/// The settings for a table. A column is given by its name, or its number from 0.
struct TableSpec {
    std::string label = {};
    std::vector<std::string> columns = {};
    std::vector<std::string> dropColumns = {};
    std::vector<std::string> categoricalColumns = {};
    std::optional<bool> header = {};
    /// At 1, a table that Paceline 0.1 could read gives the samples that it gave then.
    int64_t readerVersion = 2;
    /// That of the weights that the run starts from. It is kept, as far as it fits the table.
    TableEncoding earlier = {};
};

} // namespace paceline
