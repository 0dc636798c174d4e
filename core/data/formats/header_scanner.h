#pragma once

#include "core/base/message.h"
#include "core/base/shape.h"

#include <charconv>

namespace paceline {

/// Reads the little of JSON and of Python's literals that the headers of array files use. It doesn't recurse, so no
/// header can nest deeper than its caller asks.
class HeaderScanner {
public:
    /// `damaged` is thrown at anything unexpected.
    HeaderScanner(std::string_view text, Failure damaged) : rest_(text), damaged_(std::move(damaged)) {}

    void need(bool condition) const {
        if (!condition) {
            throw Failure(damaged_);
        }
    }

    char peek() {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
        return rest_.empty() ? '\0' : rest_.front();
    }

    /// `readValue` gets each key, and must read its value.
    template <typename Read>
    void eachKey(const Read& readValue) {
        need(take('{'));
        while (!take('}')) {
            const std::string key = text();
            need(take(':'));
            readValue(key);
            need(take(',') || peek() == '}');
        }
    }

    /// Escapes are passed over, not decoded.
    std::string text() {
        const char quote = peek();
        need(take('"') || take('\''));
        size_t end = 0;
        while (end < rest_.size() && rest_[end] != quote) {
            end += rest_[end] == '\\' ? 2 : 1;
        }
        need(end < rest_.size());
        return std::string(std::exchange(rest_, rest_.substr(end + 1)).substr(0, end));
    }

    std::string_view word() {
        peek();
        const size_t end = std::min(rest_.find_first_of(" ,)]}"), rest_.size());
        return std::exchange(rest_, rest_.substr(end)).substr(0, end);
    }

    Shape counts() {
        Shape values;
        need(take('[') || take('('));
        while (!take(']') && !take(')')) {
            const std::string_view digits = word();
            int64_t& value = values.emplace_back(-1);
            std::from_chars(digits.begin(), digits.end(), value);
            need(value >= 0 && value < countCeiling);
            take(',');
        }
        return values;
    }

private:
    bool take(char letter) {
        const bool found = peek() == letter;
        rest_.remove_prefix(found ? 1 : 0);
        return found;
    }

    std::string_view rest_;
    Failure damaged_;
};

} // namespace paceline
