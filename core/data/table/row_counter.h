#pragma once

#include <cstdint>
#include <string>
#include <unordered_set>

namespace paceline {

/// Tells from a column's name and values whether it only counts or identifies the rows.
class RowCounterCheck {
public:
    RowCounterCheck(const std::string& name, bool isFirstColumn);

    void add(double value);
    /// For a cell that is no number.
    void ruleOut();

    [[nodiscard]] bool isCounter() const;
    /// Its name is id, index, PassengerId or the like.
    [[nodiscard]] bool isNamedSo() const { return isNamedSo_; }

private:
    bool isNamedSo_;
    bool isFirstColumn_;
    bool isPossible_;
    std::unordered_set<int64_t> values_;
    int64_t rows_ = 0;
    int64_t least_ = 0;
    int64_t most_ = 0;
    int64_t last_ = 0;
    int64_t rises_ = 0;
    int64_t risesByOne_ = 0;
};

} // namespace paceline
