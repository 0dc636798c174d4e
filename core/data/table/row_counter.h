#pragma once

#include <cstdint>
#include <string>
#include <unordered_set>

namespace paceline {

/// Decides from a column's name and values whether it only counts or identifies the rows. Such a column is no input:
/// it says nothing about new samples, and in a file that is sorted by class it would give the label away.
class RowCounterCheck {
public:
    RowCounterCheck(const std::string& name, bool isFirstColumn);

    /// Takes the column's values in the order of the rows.
    void add(double value);
    /// Call this for a cell that is no number.
    void ruleOut();

    [[nodiscard]] bool isCounter() const;
    /// Whether the name is id, index, PassengerId or the like.
    [[nodiscard]] bool hasCounterName() const { return hasCounterName_; }

private:
    [[nodiscard]] bool valuesLookLikeCounter() const;

    bool hasCounterName_;
    bool isFirstColumn_;
    bool isPossible_; ///< False once the name or a value has shown that the column is no counter.
    std::unordered_set<int64_t> distinctValues_;
    int64_t rows_ = 0;
    int64_t smallest_ = 0;
    int64_t largest_ = 0;
    int64_t previous_ = 0;
    int64_t rises_ = 0; ///< The rows whose value is above that of the row before.
    int64_t risesByOne_ = 0;
};

} // namespace paceline
