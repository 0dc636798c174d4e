#pragma once

#include "core/hosts/access.h"

#include <QDialog>

namespace paceline {

/// Puts a login's question: whether to trust a host's key, or a secret. It deletes itself once it is closed.
class QuestionDialog : public QDialog {
    Q_OBJECT

public:
    using OnAnswer = std::function<void(const std::optional<QString>&)>;

    /// Opens at once, and doesn't block. `onAnswer` isn't called if the dialog is deleted instead.
    QuestionDialog(QWidget* parent, const Question& question, const OnAnswer& onAnswer);
};

} // namespace paceline
