#pragma once

#include "core/base/fields.h"

#include <exception>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

namespace paceline {

/// An error, warning or note for the user. It keeps its pattern and its arguments apart, so that it can be stored, and
/// translated later by the program that shows it.
struct Message {
    std::string code; ///< A stable identifier for programs to match on. It is also the translation context.
    std::string text; ///< The English pattern, with %1 to %9 in place of the arguments.
    std::vector<std::string> args;
    /// If argument i is itself a message, `nested[i]` is that message, so that it can be translated too. The entries
    /// of other arguments have no text, and the list ends after the last nested message.
    std::vector<Message> nested = {};

    /// Appends an argument: another Message, a QString, or anything that can be written to a stream.
    template <typename T>
    Message arg(const T& value) && {
        if constexpr (std::is_same_v<T, Message>) {
            nested.resize(args.size());
            nested.push_back(value);
            args.push_back(value.english());
        } else if constexpr (requires { value.toStdString(); }) {
            args.push_back(value.toStdString());
        } else {
            std::ostringstream out;
            out.precision(10);
            out << value;
            args.push_back(out.str());
        }
        return std::move(*this);
    }

    /// Puts the arguments into `pattern` in one pass, so that a %1 inside an argument stays text.
    [[nodiscard]] std::string filledInto(const std::string& pattern) const;
    [[nodiscard]] std::string english() const { return filledInto(text); }

    static void fields(auto& self, auto& field) {
        field("code", self.code);
        field("text", self.text);
        field("args", self.args);
        field("nested", self.nested, Stored::OmitIfEmpty);
    }
};

/// Makes a message without arguments. `code` and `text` must be literals, because lupdate collects them for
/// translation.
Message message(const char* code, const char* text);

/// The project's exception. It carries a Message to the place that can show or store it.
class Failure : public std::exception {
public:
    explicit Failure(Message reason) : reason_(std::move(reason)), english_(reason_.english()) {}
    [[nodiscard]] const Message& reason() const { return reason_; }
    [[nodiscard]] const char* what() const noexcept override { return english_.c_str(); }

private:
    Message reason_;
    std::string english_;
};

} // namespace paceline
