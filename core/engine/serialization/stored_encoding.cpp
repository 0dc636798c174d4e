#include "core/engine/serialization/stored_encoding.h"

#include "core/base/json_text.h"
#include "core/engine/common/python_calls.h"

namespace paceline {
namespace {

std::string joinedJson(const std::vector<std::string>& values) {
    std::string list;
    for (const std::string& value : values) {
        list.append(list.empty() ? "" : ",").append(value);
    }
    return "[" + list + "]";
}

} // namespace

std::map<std::string, std::string> encodingMetadata(const TableEncoding& encoding) {
    std::vector<std::string> columns;
    for (const TableColumn& column : encoding.columns) {
        JsonText entry;
        entry.add("name", column.name).add("index", column.index);
        column.categories.empty() ? entry.add("fill", column.fill) : entry.add("categories", column.categories);
        JsonText spellings;
        for (const auto& [other, usual] : column.spellings) {
            spellings.add(other, usual);
        }
        columns.push_back((column.spellings.empty() ? entry : entry.add("spellings", spellings)).str());
    }
    std::map<std::string, std::string> metadata = {{"input_columns", joinedJson(columns)},
                                                   {"label_column", encoding.labelColumn}};
    if (!encoding.classes.empty()) {
        std::vector<std::string> classes(encoding.classes.size());
        std::ranges::transform(encoding.classes, classes.begin(), JsonText::quoted);
        metadata["classes"] = joinedJson(classes);
    }
    return metadata;
}

TableEncoding encodingStoredIn(const std::filesystem::path& weights) {
    return withPython([&] {
        const py::object stored = py::module_::import("paceline.rank.stored_encoding").attr("read")(weights.string());
        TableEncoding encoding{{}, {}, stored.attr("classes").cast<std::vector<std::string>>()};
        for (const py::handle column : stored.attr("columns")) {
            encoding.columns.push_back({column.attr("name").cast<std::string>(), 0,
                                        column.attr("categories").cast<std::vector<std::string>>(),
                                        column.attr("fill").cast<double>(),
                                        column.attr("spellings").cast<std::map<std::string, std::string>>()});
        }
        return encoding;
    });
}

} // namespace paceline
