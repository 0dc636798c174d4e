#pragma once

#include "ui/editor/form/inputs.h"
#include "ui/shared/run_document.h"

class QLabel;

namespace paceline {

/// ddp.policy: a card for each, with a picture of a fast and a slow rank under it.
class PolicyCards : public QWidget {
    Q_OBJECT

public:
    PolicyCards(RunDocument& document, const Theme& theme);
    void refresh();

private:
    void choose(const QString& policy);

    RunDocument& document_;
    OneOfInput* cards_;
    QLabel* problem_;
};

} // namespace paceline
