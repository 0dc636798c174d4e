#pragma once

// The settings for reading a table, and the encoding that turns its rows into samples.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace paceline {

/// How one column of a table becomes inputs. A column of numbers is one input, and a column of text is one-hot encoded.
struct TableColumn {
    std::string name; ///< In a table without a header, it is the column's number from 0.
    size_t index = 0; ///< The column's position in the training file.
    /// The categories in sorted order, each of which is one input. Empty for a column of numbers.
    std::vector<std::string> categories = {};
    double fill = 0; ///< The value that replaces a missing number.
    /// Maps each other spelling that the training file has to its category.
    std::map<std::string, std::string> spellings = {};

    [[nodiscard]] size_t inputCount() const { return categories.empty() ? 1 : categories.size(); }
};

/// All that is needed to turn a table's row into a sample.
struct TableEncoding {
    std::vector<TableColumn> columns;
    std::string labelColumn;
    std::vector<std::string> classes; ///< In sorted order. Empty if the labels are numbers.

    /// A name for each input, such as age, sex=female and sex=male.
    [[nodiscard]] std::vector<std::string> inputNames() const {
        std::vector<std::string> names;
        for (const TableColumn& column : columns) {
            if (column.categories.empty()) {
                names.push_back(column.name);
            }
            for (const std::string& category : column.categories) {
                names.push_back(column.name + "=" + category);
            }
        }
        return names;
    }
};

/// The settings of `workload.dataset` for a table. A column is given by its name, or by its number from 0.
struct TableSpec {
    std::string label = {};
    std::vector<std::string> columns = {};
    std::vector<std::string> dropColumns = {};
    std::vector<std::string> categoricalColumns = {};
    std::optional<bool> header = {}; ///< Empty if the reader should find out whether there is a header.
    /// With version 1, a table that Paceline 0.1 could read gives the samples that it gave then.
    int64_t readerVersion = 2;
    /// The encoding of the weights that the run starts from. It is kept, as far as it fits the table.
    TableEncoding earlier = {};
};

} // namespace paceline
