<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="de" sourcelanguage="en">
<context>
    <name>Axis</name>
    <message>
        <source>by step</source>
        <translation>nach Schritt</translation>
    </message>
    <message>
        <source>by time</source>
        <translation>nach Zeit</translation>
    </message>
    <message>
        <source>by samples</source>
        <translation>nach Samples</translation>
    </message>
</context>
<context>
    <name>Guard</name>
    <message>
        <source>Under the threshold: local steps may grow</source>
        <translation>Unter der Schwelle: Die lokalen Schritte dürfen zunehmen</translation>
    </message>
    <message>
        <source>Over the threshold: local steps are held</source>
        <translation>Über der Schwelle: Die lokalen Schritte werden gehalten</translation>
    </message>
    <message>
        <source>Over twice the threshold: local steps are halved</source>
        <translation>Über der doppelten Schwelle: Die lokalen Schritte werden halbiert</translation>
    </message>
    <message>
        <source>Over twice the threshold, but local steps are pinned</source>
        <translation>Über der doppelten Schwelle, aber die lokalen Schritte sind fixiert</translation>
    </message>
</context>
<context>
    <name>Mark</name>
    <message>
        <source>checkpoint</source>
        <translation>Checkpoint</translation>
    </message>
    <message>
        <source>settings changed</source>
        <translation>Einstellungen geändert</translation>
    </message>
    <message>
        <source>rank lost</source>
        <translation>Rang verloren</translation>
    </message>
    <message>
        <source>not finite</source>
        <translation>nicht endlich</translation>
    </message>
</context>
<context>
    <name>Span</name>
    <message>
        <source>data</source>
        <translation>Daten</translation>
    </message>
    <message>
        <source>forward</source>
        <translation>vorwärts</translation>
    </message>
    <message>
        <source>backward</source>
        <translation>rückwärts</translation>
    </message>
    <message>
        <source>optimiser</source>
        <translation>Optimierer</translation>
    </message>
    <message>
        <source>wait</source>
        <translation>Warten</translation>
    </message>
    <message>
        <source>transfer</source>
        <translation>Transfer</translation>
    </message>
    <message>
        <source>evaluation</source>
        <translation>Evaluierung</translation>
    </message>
    <message>
        <source>checkpoint</source>
        <translation>Checkpoint</translation>
    </message>
    <message>
        <source>bubble</source>
        <translation>Bubble</translation>
    </message>
</context>
<context>
    <name>State</name>
    <message>
        <source>starting</source>
        <translation>startet</translation>
    </message>
    <message>
        <source>running</source>
        <translation>läuft</translation>
    </message>
    <message>
        <source>training</source>
        <translation>Training</translation>
    </message>
    <message>
        <source>evaluating</source>
        <translation>Evaluierung</translation>
    </message>
    <message>
        <source>saving</source>
        <translation>speichert</translation>
    </message>
    <message>
        <source>stopping</source>
        <translation>stoppt</translation>
    </message>
    <message>
        <source>finished</source>
        <translation>fertig</translation>
    </message>
    <message>
        <source>stopped</source>
        <translation>gestoppt</translation>
    </message>
    <message>
        <source>failed</source>
        <translation>gescheitert</translation>
    </message>
    <message>
        <source>late</source>
        <translation>verspätet</translation>
    </message>
    <message>
        <source>stuck</source>
        <translation>hängt</translation>
    </message>
    <message>
        <source>lost</source>
        <translation>verloren</translation>
    </message>
    <message>
        <source>joining</source>
        <translation>tritt bei</translation>
    </message>
    <message>
        <source>queued</source>
        <translation>eingereiht</translation>
    </message>
</context>
<context>
    <name>Topic</name>
    <message>
        <source>login</source>
        <translation>Anmeldung</translation>
    </message>
    <message>
        <source>pytorch</source>
        <translation>PyTorch</translation>
    </message>
    <message>
        <source>packages</source>
        <translation>Pakete</translation>
    </message>
    <message>
        <source>devices</source>
        <translation>Geräte</translation>
    </message>
    <message>
        <source>disk</source>
        <translation>Datenträger</translation>
    </message>
    <message>
        <source>data</source>
        <translation>Daten</translation>
    </message>
    <message>
        <source>clock</source>
        <translation>Uhr</translation>
    </message>
    <message>
        <source>network</source>
        <translation>Netzwerk</translation>
    </message>
    <message>
        <source>workload</source>
        <translation>Workload</translation>
    </message>
    <message>
        <source>ok</source>
        <translation>OK</translation>
    </message>
    <message>
        <source>warning</source>
        <translation>Warnung</translation>
    </message>
    <message>
        <source>failed</source>
        <translation>Fehler</translation>
    </message>
</context>
<context>
    <name>Units</name>
    <message>
        <source>%1%</source>
        <translation>%1 %</translation>
    </message>
    <message>
        <source>%1 s</source>
        <translation>%1 s</translation>
    </message>
    <message>
        <source>%1 min %2 s</source>
        <translation>%1 min %2 s</translation>
    </message>
    <message>
        <source>%1 h %2 min</source>
        <translation>%1 h %2 min</translation>
    </message>
    <message>
        <source>%1 min</source>
        <translation>%1 min</translation>
    </message>
    <message>
        <source>%1 h</source>
        <translation>%1 h</translation>
    </message>
    <message>
        <source>%1 ms</source>
        <translation>%1 ms</translation>
    </message>
</context>
<context>
    <name>admitted</name>
    <message>
        <source>Rank %1 on %2 joins the others</source>
        <translation>Rang %1 auf %2 tritt den anderen bei</translation>
    </message>
</context>
<context>
    <name>agent_lost</name>
    <message>
        <source>Paceline&apos;s agent ended on its host, and the rank with it, as by a restart.</source>
        <translation>Der Paceline-Agent auf seinem Host wurde beendet und mit ihm der Rang, etwa durch einen Neustart.</translation>
    </message>
</context>
<context>
    <name>alias_cycle</name>
    <message>
        <source>This alias stands inside its own anchor. Remove it.</source>
        <translation>Dieser Alias steht in seinem eigenen Anker. Entfernen Sie ihn.</translation>
    </message>
</context>
<context>
    <name>allowed</name>
    <message>
        <source>%1</source>
        <translation>%1</translation>
    </message>
    <message>
        <source>a whole number %1</source>
        <translation>eine ganze Zahl %1</translation>
    </message>
    <message>
        <source>a number %1</source>
        <translation>eine Zahl %1</translation>
    </message>
    <message>
        <source>true or false</source>
        <translation>true oder false</translation>
    </message>
    <message>
        <source>one of %1</source>
        <translation>einer der Werte %1</translation>
    </message>
    <message>
        <source>text</source>
        <translation>Text</translation>
    </message>
    <message>
        <source>a path</source>
        <translation>ein Pfad</translation>
    </message>
    <message>
        <source>a list of %1 numbers %2</source>
        <translation>eine Liste mit %1 Zahlen %2</translation>
    </message>
    <message>
        <source>a list of numbers %1</source>
        <translation>eine Liste mit Zahlen %1</translation>
    </message>
    <message>
        <source>a whole number %1, or a list of up to %2</source>
        <translation>eine ganze Zahl %1 oder eine Liste mit bis zu %2 davon</translation>
    </message>
    <message>
        <source>a mapping of variable names to values</source>
        <translation>ein Mapping von Variablennamen auf Werte</translation>
    </message>
    <message>
        <source>a mapping</source>
        <translation>ein Mapping</translation>
    </message>
    <message>
        <source>a list of 1 to %1 entries</source>
        <translation>eine Liste mit 1 bis %1 Einträgen</translation>
    </message>
    <message>
        <source>a list</source>
        <translation>eine Liste</translation>
    </message>
    <message>
        <source>%1, or %2</source>
        <translation>%1 oder %2</translation>
    </message>
</context>
<context>
    <name>ambiguous_list</name>
    <message>
        <source>&apos;%1&apos; could be one number or several. Put ; between numbers.</source>
        <translation>„%1“ kann eine Zahl sein oder mehrere. Trennen Sie Zahlen mit ; voneinander.</translation>
    </message>
</context>
<context>
    <name>ambiguous_number</name>
    <message>
        <source>&apos;%1&apos; could be %2 or %3. Write the one that you mean.</source>
        <translation>„%1“ kann %2 oder %3 bedeuten. Schreiben Sie die Zahl, die Sie meinen.</translation>
    </message>
</context>
<context>
    <name>anchor_order</name>
    <message>
        <source>Must not be above max_anchor, which is %1.</source>
        <translation>Darf nicht über max_anchor (%1) liegen.</translation>
    </message>
</context>
<context>
    <name>anchor_pinned</name>
    <message>
        <source>Divergence reached %1 at step %2, over twice its threshold, but the local steps are pinned at %3. Lower ddp.anchor, or training.lr.</source>
        <translation>Die Divergenz erreichte bei Schritt %2 den Wert %1, mehr als das Doppelte ihrer Schwelle, aber die lokalen Schritte sind auf %3 fixiert. Senken Sie ddp.anchor oder training.lr.</translation>
    </message>
</context>
<context>
    <name>answers_changed</name>
    <message>
        <source>The chat template leaves out a part of an answer, such as its reasoning or a tool call, in %1 of %2 records. The first is %3. To train on that part, set workload.fine_tune.chat_template.</source>
        <translation>Das Chat-Template lässt in %1 von %2 Einträgen einen Teil einer Antwort weg, etwa ihr Reasoning oder einen Tool-Aufruf. Der erste ist %3. Um auch auf diesem Teil zu trainieren, setzen Sie workload.fine_tune.chat_template.</translation>
    </message>
</context>
<context>
    <name>artifact_damaged</name>
    <message>
        <source>%1 is damaged or missing.</source>
        <translation>%1 ist beschädigt oder fehlt.</translation>
    </message>
    <message>
        <source>A tensor lies outside its file.</source>
        <translation>Ein Tensor liegt außerhalb seiner Datei.</translation>
    </message>
</context>
<context>
    <name>asking_hub</name>
    <message>
        <source>Asking the Hugging Face Hub for %1</source>
        <translation>%1 wird beim Hugging Face Hub angefragt</translation>
    </message>
</context>
<context>
    <name>bad_address</name>
    <message>
        <source>It cannot listen on %1. Set the host&apos;s address to one of its own.</source>
        <translation>Er kann nicht auf %1 lauschen. Setzen Sie address des Hosts auf eine seiner eigenen Adressen.</translation>
    </message>
    <message>
        <source>Must be one numeric IP address of that host, not &apos;%1&apos;. Names resolve differently from host to host.</source>
        <translation>Muss genau eine numerische IP-Adresse dieses Hosts sein, nicht „%1“. Namen werden je nach Host anders aufgelöst.</translation>
    </message>
    <message>
        <source>Cannot listen on %1: %2. Set the host&apos;s address to one of its own.</source>
        <translation>Lauschen auf %1 nicht möglich: %2. Setzen Sie address des Hosts auf eine seiner eigenen Adressen.</translation>
    </message>
</context>
<context>
    <name>bad_axis</name>
    <message>
        <source>--by takes step, time or samples, not &apos;%1&apos;.</source>
        <translation>--by erwartet step, time oder samples, nicht „%1“.</translation>
    </message>
    <message>
        <source>A timeline&apos;s axis is always time. Leave out --by and --log.</source>
        <translation>Die Achse einer Zeitleiste ist immer die Zeit. Lassen Sie --by und --log weg.</translation>
    </message>
</context>
<context>
    <name>bad_chain</name>
    <message>
        <source>The loss depends on %1 by another way than the model&apos;s output, but another rank may hold that. Hand such a term on with the children&apos;s outputs, or use weight_decay.</source>
        <translation>Der Loss hängt nicht nur über die Modellausgabe von %1 ab, doch das kann auf einem anderen Rang liegen. Reichen Sie einen solchen Term mit den Ausgaben der Untermodule weiter oder verwenden Sie weight_decay.</translation>
    </message>
    <message>
        <source>The workload changes a weight or its hooks after it has called the model, but another stage holds that weight and doesn&apos;t run that code. Make the change before the call.</source>
        <translation>Der Workload ändert ein Gewicht oder dessen Hooks, nachdem er das Modell aufgerufen hat, aber eine andere Stufe hält dieses Gewicht und führt diesen Code nicht aus. Nehmen Sie die Änderung vor dem Aufruf vor.</translation>
    </message>
    <message>
        <source>In a pipeline, loss() can&apos;t call backward(). Return the sum of your losses.</source>
        <translation>In einer Pipeline kann loss() nicht backward() aufrufen. Geben Sie die Summe Ihrer Verluste zurück.</translation>
    </message>
    <message>
        <source>It calls the model with another input than evaluate() does.</source>
        <translation>Es ruft das Modell mit einer anderen Eingabe auf als evaluate().</translation>
    </message>
    <message>
        <source>A model-parallel workload must call its model exactly once in loss() and evaluate(), as model(inputs).</source>
        <translation>Ein modellparalleler Workload muss sein Modell in loss() und evaluate() genau einmal aufrufen, als model(inputs).</translation>
    </message>
    <message>
        <source>For model parallelism, model() must return an nn.Sequential with no forward() of its own, not a %1.</source>
        <translation>Für Modellparallelität muss model() ein nn.Sequential ohne eigenes forward() zurückgeben, nicht %1.</translation>
    </message>
</context>
<context>
    <name>bad_chat_template</name>
    <message>
        <source>The chat template doesn&apos;t write the assistant&apos;s answer. Set workload.fine_tune.chat_template.</source>
        <translation>Das Chat-Template gibt die Antwort des Assistenten nicht aus. Setzen Sie workload.fine_tune.chat_template.</translation>
    </message>
    <message>
        <source>The chat template fails on a plain chat: %1. Set workload.fine_tune.chat_template.</source>
        <translation>Das Chat-Template schlägt bei einem einfachen Chat fehl: %1. Setzen Sie workload.fine_tune.chat_template.</translation>
    </message>
</context>
<context>
    <name>bad_checkpoint</name>
    <message>
        <source>--checkpoint takes best, last or a step, not &apos;%1&apos;.</source>
        <translation>--checkpoint erwartet best, last oder einen Schritt, nicht „%1“.</translation>
    </message>
    <message>
        <source>--checkpoint chooses weights, so it goes with --as model or --as hf.</source>
        <translation>--checkpoint wählt Gewichte aus und gehört daher zu --as model oder --as hf.</translation>
    </message>
</context>
<context>
    <name>bad_data</name>
    <message>
        <source>%1 is one JSON value of more than %2 MiB. Save it as JSONL, with a record on each line.</source>
        <translation>%1 ist ein einziger JSON-Wert von mehr als %2 MiB. Speichern Sie die Datei als JSONL, mit einem Eintrag pro Zeile.</translation>
    </message>
    <message>
        <source>%1 can&apos;t be read: %2. Check that the file is whole, and of the kind that its name says.</source>
        <translation>%1 kann nicht gelesen werden: %2. Prüfen Sie, ob die Datei vollständig ist und das Format hat, das ihr Name angibt.</translation>
    </message>
</context>
<context>
    <name>bad_dataset</name>
    <message>
        <source>dataset(&apos;train&apos;) has no samples. Check where it looks for its files.</source>
        <translation>dataset(&apos;train&apos;) enthält keine Samples. Prüfen Sie, wo es seine Dateien sucht.</translation>
    </message>
    <message>
        <source>training.batches_per_epoch can&apos;t cut an iterable dataset or a sampler short. Use training.steps, eval_every_steps and checkpoint_every_steps.</source>
        <translation>training.batches_per_epoch kann einen iterierbaren Datensatz oder einen Sampler nicht abkürzen. Verwenden Sie training.steps, eval_every_steps und checkpoint_every_steps.</translation>
    </message>
    <message>
        <source>dataset(&apos;%1&apos;) returned %2. It must return a dataset: with __len__ and __getitem__, or with __iter__.</source>
        <translation>dataset(&apos;%1&apos;) gab %2 zurück. Es muss einen Datensatz zurückgeben: mit __len__ und __getitem__ oder mit __iter__.</translation>
    </message>
    <message>
        <source>dataset(&apos;validation&apos;) is iterable, and has over %1 samples. End it sooner, as with islice().</source>
        <translation>dataset(&apos;validation&apos;) ist iterierbar und hat über %1 Samples. Beenden Sie es früher, etwa mit islice().</translation>
    </message>
    <message>
        <source>The training data has no samples. Check the paths in dataset().</source>
        <translation>Die Trainingsdaten enthalten keine Samples. Prüfen Sie die Pfade in dataset().</translation>
    </message>
</context>
<context>
    <name>bad_device</name>
    <message>
        <source>&apos;%1&apos; is not a device. Use cuda:N, cpu, cpu:N or cpu:N-M; or auto in place of the list.</source>
        <translation>„%1“ ist kein Gerät. Verwenden Sie cuda:N, cpu, cpu:N oder cpu:N-M, oder auto statt der Liste.</translation>
    </message>
</context>
<context>
    <name>bad_export</name>
    <message>
        <source>export() made the symbolic link %1, which leads to no file. Have it copy the files instead.</source>
        <translation>export() hat den symbolischen Link %1 angelegt, der zu keiner Datei führt. Lassen Sie die Methode die Dateien stattdessen kopieren.</translation>
    </message>
    <message>
        <source>export() wrote no file into the folder that it was given. Have it write there.</source>
        <translation>export() hat keine Datei in den übergebenen Ordner geschrieben. Lassen Sie die Methode dorthin schreiben.</translation>
    </message>
</context>
<context>
    <name>bad_factory</name>
    <message>
        <source>Must be module:attribute, such as my_model:Workload; not &apos;%1&apos;.</source>
        <translation>Muss die Form Modul:Attribut haben, etwa my_model:Workload, nicht „%1“.</translation>
    </message>
</context>
<context>
    <name>bad_hash</name>
    <message>
        <source>Must be auto, or the 64 hexadecimal digits that &apos;paceline status --json&apos; gives; not &apos;%1&apos;.</source>
        <translation>Muss auto sein oder aus den 64 Hexadezimalziffern bestehen, die &apos;paceline status --json&apos; ausgibt, nicht „%1“.</translation>
    </message>
</context>
<context>
    <name>bad_hostfile</name>
    <message>
        <source>%1:%2: &apos;%3&apos; is not a host with 1 to 1,000 slots. Write it as &apos;host slots=N&apos;, or give a flodl manifest.</source>
        <translation>%1:%2: „%3“ ist kein Host mit 1 bis 1.000 Slots. Schreiben Sie &apos;host slots=N&apos; oder geben Sie ein flodl-Manifest an.</translation>
    </message>
    <message>
        <source>%1 names no host. Give a hostfile or a flodl manifest.</source>
        <translation>%1 nennt keinen Host. Geben Sie ein Hostfile oder ein flodl-Manifest an.</translation>
    </message>
</context>
<context>
    <name>bad_labels</name>
    <message>
        <source>%1 has a number as its label, but %2 has a text. Use one kind of label in all records.</source>
        <translation>%1 hat eine Zahl als Label, %2 aber einen Text. Verwenden Sie in allen Einträgen dieselbe Art von Label.</translation>
    </message>
    <message>
        <source>Every record has the label %1. Classification needs two classes; otherwise set task to causal_lm.</source>
        <translation>Jeder Eintrag hat das Label %1. Eine Klassifikation braucht zwei Klassen; setzen Sie andernfalls task auf causal_lm.</translation>
    </message>
    <message>
        <source>%1: with this label there are more than %2 classes. Check workload.fine_tune.label_column.</source>
        <translation>%1: Mit diesem Label gibt es mehr als %2 Klassen. Prüfen Sie workload.fine_tune.label_column.</translation>
    </message>
</context>
<context>
    <name>bad_loss</name>
    <message>
        <source>loss() must return the batch&apos;s mean as a tensor of one value, or that and a dict of numbers; not %1.</source>
        <translation>loss() muss den Mittelwert des Batches als Tensor mit einem Wert zurückgeben, wahlweise dazu ein dict mit Zahlen, nicht %1.</translation>
    </message>
    <message>
        <source>The loss doesn&apos;t depend on the model&apos;s parameters. Don&apos;t detach it, or call item().</source>
        <translation>Der Loss hängt nicht von den Modellparametern ab. Rufen Sie darauf weder detach() noch item() auf.</translation>
    </message>
</context>
<context>
    <name>bad_manifest</name>
    <message>
        <source>%1</source>
        <translation>%1</translation>
    </message>
</context>
<context>
    <name>bad_merge</name>
    <message>
        <source>&lt;&lt; merges mappings only. Give it the alias of one.</source>
        <translation>&lt;&lt; führt nur Mappings zusammen. Geben Sie den Alias eines Mappings an.</translation>
    </message>
    <message>
        <source>--merge is for the adapter of workload.fine_tune. The export() of your own workload decides by itself what it writes, so leave --merge out.</source>
        <translation>--merge gilt für den Adapter von workload.fine_tune. Das export() Ihres eigenen Workloads entscheidet selbst, was es schreibt; lassen Sie --merge daher weg.</translation>
    </message>
    <message>
        <source>The run trained all weights, so there was no adapter to merge.</source>
        <translation>Der Lauf hat alle Gewichte trainiert, daher gab es keinen Adapter zum Zusammenführen.</translation>
    </message>
</context>
<context>
    <name>bad_metric</name>
    <message>
        <source>The metric %1 must be one number, not %2.</source>
        <translation>Die Metrik %1 muss eine einzelne Zahl sein, nicht %2.</translation>
    </message>
    <message>
        <source>evaluate() must return a dict of numbers, not %1.</source>
        <translation>evaluate() muss ein dict mit Zahlen zurückgeben, nicht %1.</translation>
    </message>
    <message>
        <source>evaluate_split() must return a dict of numbers, not %1.</source>
        <translation>evaluate_split() muss ein dict mit Zahlen zurückgeben, nicht %1.</translation>
    </message>
    <message>
        <source>The metric %1 must be one number. To score the whole split from values for each sample, add a method evaluate_split(outputs) to the workload.</source>
        <translation>Die Metrik %1 muss eine einzelne Zahl sein. Um alle Validierungsdaten anhand von Werten je Beispiel zu bewerten, fügen Sie dem Workload eine Methode evaluate_split(outputs) hinzu.</translation>
    </message>
</context>
<context>
    <name>bad_mode</name>
    <message>
        <source>Must be solo-N, sync, or nccl- or cpu- before a policy (%2); not &apos;%1&apos;.</source>
        <translation>Muss solo-N oder sync sein, oder nccl- bzw. cpu- vor einer Strategie (%2), nicht „%1“.</translation>
    </message>
</context>
<context>
    <name>bad_model</name>
    <message>
        <source>%1 doesn&apos;t support gradient checkpointing. Turn workload.fine_tune.gradient_checkpointing off.</source>
        <translation>%1 unterstützt kein Gradient Checkpointing. Schalten Sie workload.fine_tune.gradient_checkpointing aus.</translation>
    </message>
    <message>
        <source>%1 has no tokeniser. Save one into its folder with save_pretrained.</source>
        <translation>%1 hat keinen Tokenizer. Speichern Sie mit save_pretrained einen in den Ordner des Modells.</translation>
    </message>
    <message>
        <source>The tokeniser of %1 has no eos_token, so the model can&apos;t learn to stop. Save it with one.</source>
        <translation>Der Tokenizer von %1 hat kein eos_token, daher kann das Modell nicht lernen aufzuhören. Speichern Sie ihn mit einem solchen Token.</translation>
    </message>
    <message>
        <source>The tokeniser of %1 has no pad_token, and no eos_token to stand in for it. Save it with one.</source>
        <translation>Der Tokenizer von %1 hat kein pad_token und auch kein eos_token als Ersatz. Speichern Sie ihn mit einem solchen Token.</translation>
    </message>
    <message>
        <source>transformers %1 can&apos;t load %2. Check that its files are whole, and that this version knows it. %3</source>
        <translation>transformers %1 kann %2 nicht laden. Prüfen Sie, ob die Dateien des Modells vollständig sind und ob diese Version es kennt. %3</translation>
    </message>
</context>
<context>
    <name>bad_module</name>
    <message>
        <source>%1 cannot be imported. Its name must be of letters, digits and underscores, and end in .py.</source>
        <translation>%1 lässt sich nicht importieren. Der Name muss aus Buchstaben, Ziffern und Unterstrichen bestehen und auf .py enden.</translation>
    </message>
</context>
<context>
    <name>bad_option</name>
    <message>
        <source>%1 goes only with --as hf.</source>
        <translation>%1 ist nur mit --as hf möglich.</translation>
    </message>
</context>
<context>
    <name>bad_order</name>
    <message>
        <source>Cannot sort by &apos;%1&apos;. Give one of: %2.</source>
        <translation>Nach „%1“ lässt sich nicht sortieren. Möglich sind: %2.</translation>
    </message>
</context>
<context>
    <name>bad_override</name>
    <message>
        <source>Write KEY=VALUE, such as training.lr=0.01.</source>
        <translation>Schreiben Sie KEY=VALUE, etwa training.lr=0.01.</translation>
    </message>
</context>
<context>
    <name>bad_placement</name>
    <message>
        <source>Must be auto, {device: D}, {split: [D, ...]} with two devices or more, or {stage: N} from 0, which may also have a device.</source>
        <translation>Muss auto sein, {device: D}, {split: [D, ...]} mit mindestens zwei Geräten oder {stage: N} ab 0, wahlweise mit device.</translation>
    </message>
    <message>
        <source>A device is named twice. Name different ones.</source>
        <translation>Ein Gerät ist doppelt genannt. Nennen Sie verschiedene.</translation>
    </message>
</context>
<context>
    <name>bad_record</name>
    <message>
        <source>%1: the chat template rewrites the turn before an answer once that answer follows, so there is no telling where the answer begins. Set workload.fine_tune.chat_template.</source>
        <translation>%1: Das Chat-Template schreibt den Beitrag vor einer Antwort um, sobald diese folgt. Daher lässt sich nicht erkennen, wo die Antwort beginnt. Setzen Sie workload.fine_tune.chat_template.</translation>
    </message>
    <message>
        <source>%1: the chat template fails on this record: %2. Correct the record, or use another chat_template.</source>
        <translation>%1: Das Chat-Template schlägt bei diesem Eintrag fehl: %2. Korrigieren Sie den Eintrag oder verwenden Sie ein anderes chat_template.</translation>
    </message>
    <message>
        <source>Only one of %1 and %2 has a label. Give all files the same columns, or move one out of the folder.</source>
        <translation>Von %1 und %2 hat nur einer ein Label. Geben Sie allen Dateien dieselben Spalten oder verschieben Sie eine aus dem Ordner.</translation>
    </message>
    <message>
        <source>%1 has no value for %2. Fill it in, or remove the record.</source>
        <translation>%1 hat keinen Wert für %2. Ergänzen Sie ihn oder entfernen Sie den Eintrag.</translation>
    </message>
    <message>
        <source>%1: %2 must be a text, but is %3. Write it as a text.</source>
        <translation>%1: %2 muss ein Text sein, ist aber %3. Schreiben Sie den Wert als Text.</translation>
    </message>
    <message>
        <source>%1: %2 must be a list, but is %3. Write it as JSON.</source>
        <translation>%1: %2 muss eine Liste sein, ist aber %3. Schreiben Sie den Wert als JSON.</translation>
    </message>
    <message>
        <source>%1 has %2, which is half of a character. Remove it.</source>
        <translation>%1 enthält %2, was nur die Hälfte eines Zeichens ist. Entfernen Sie es.</translation>
    </message>
    <message>
        <source>%1 has more than %2 messages. Divide it into several records.</source>
        <translation>%1 hat mehr als %2 Nachrichten. Teilen Sie den Eintrag in mehrere auf.</translation>
    </message>
    <message>
        <source>%1: %2 must be a message with a role, but is %3. Write it as {&quot;role&quot;: &quot;user&quot;, &quot;content&quot;: &quot;Hi&quot;}.</source>
        <translation>%1: %2 muss eine Nachricht mit einer Rolle sein, ist aber %3. Schreiben Sie sie als {&quot;role&quot;: &quot;user&quot;, &quot;content&quot;: &quot;Hi&quot;}.</translation>
    </message>
    <message>
        <source>%1: %2 has the unknown role %3. Use system, user, assistant or tool.</source>
        <translation>%1: %2 hat die unbekannte Rolle %3. Verwenden Sie system, user, assistant oder tool.</translation>
    </message>
    <message>
        <source>%1: %2 has no content. Fill it in, or remove the message.</source>
        <translation>%1: %2 hat keinen Inhalt. Ergänzen Sie ihn oder entfernen Sie die Nachricht.</translation>
    </message>
    <message>
        <source>%1: %2 has a part that is no text. Only text can be trained.</source>
        <translation>%1: %2 hat einen Teil, der kein Text ist. Trainiert werden kann nur auf Text.</translation>
    </message>
    <message>
        <source>%1 has no answer of the assistant to train on. Add one after the user&apos;s turn, or remove the record.</source>
        <translation>%1 hat keine Antwort des Assistenten, auf der trainiert werden kann. Fügen Sie nach dem Beitrag des Nutzers eine hinzu oder entfernen Sie den Eintrag.</translation>
    </message>
    <message>
        <source>%1: %2 must be one class, as a text or a whole number, but is %3. Correct or remove the record.</source>
        <translation>%1: %2 muss eine einzelne Klasse sein, als Text oder ganze Zahl, ist aber %3. Korrigieren oder entfernen Sie den Eintrag.</translation>
    </message>
    <message>
        <source>%1: history must list pairs of a question and its answer, but has %2. Correct it.</source>
        <translation>%1: history muss Paare aus Frage und Antwort auflisten, enthält aber %2. Korrigieren Sie das.</translation>
    </message>
    <message>
        <source>%1 is nested more than %2 levels deep. Flatten it.</source>
        <translation>%1 ist mehr als %2 Ebenen tief verschachtelt. Verringern Sie die Verschachtelung.</translation>
    </message>
    <message>
        <source>%1 is not valid JSON (%2). Correct or remove that record.</source>
        <translation>%1 ist kein gültiges JSON (%2). Korrigieren oder entfernen Sie diesen Eintrag.</translation>
    </message>
    <message>
        <source>%1 is longer than %2 MiB. Divide it into several records.</source>
        <translation>%1 ist größer als %2 MiB. Teilen Sie den Eintrag in mehrere auf.</translation>
    </message>
    <message>
        <source>%1 is not a JSON object. Write each record as one, such as {&quot;text&quot;: &quot;Hi&quot;}.</source>
        <translation>%1 ist kein JSON-Objekt. Schreiben Sie jeden Eintrag als Objekt, etwa {&quot;text&quot;: &quot;Hi&quot;}.</translation>
    </message>
    <message>
        <source>%1 has %2 cells, but the header has %3. The first line must name the columns, and a cell that holds the delimiter or a line break must be in quotes.</source>
        <translation>%1 hat %2 Zellen, die Kopfzeile aber %3. Die erste Zeile muss die Spalten benennen, und eine Zelle mit dem Trennzeichen oder einem Zeilenumbruch muss in Anführungszeichen stehen.</translation>
    </message>
    <message>
        <source>%1 is not UTF-8 text, or has a NUL byte. Save the file as UTF-8; in Excel, that is CSV UTF-8.</source>
        <translation>%1 ist kein UTF-8-Text oder enthält ein NUL-Byte. Speichern Sie die Datei als UTF-8; in Excel heißt das CSV UTF-8.</translation>
    </message>
    <message>
        <source>%1 is not valid CSV (%2). Put the whole cell in quotes, and double each quote inside it.</source>
        <translation>%1 ist kein gültiges CSV (%2). Setzen Sie die ganze Zelle in Anführungszeichen und verdoppeln Sie jedes Anführungszeichen darin.</translation>
    </message>
    <message>
        <source>%1 has two columns named %2. Rename one of them.</source>
        <translation>%1 hat zwei Spalten namens %2. Benennen Sie eine davon um.</translation>
    </message>
</context>
<context>
    <name>bad_requirement</name>
    <message>
        <source>Must be a package&apos;s name, perhaps with versions, such as timm&gt;=1.0; not &apos;%1&apos;.</source>
        <translation>Muss ein Paketname sein, wahlweise mit Versionen, etwa timm&gt;=1.0, nicht „%1“.</translation>
    </message>
</context>
<context>
    <name>bad_run_name</name>
    <message>
        <source>The name also names files. Use up to 64 letters, digits, dots, dashes and underscores, and begin with a letter or digit.</source>
        <translation>Der Name wird auch für Dateien verwendet. Erlaubt sind bis zu 64 Buchstaben, Ziffern, Punkte, Binde- und Unterstriche, mit einem Buchstaben oder einer Ziffer am Anfang.</translation>
    </message>
</context>
<context>
    <name>bad_sampler</name>
    <message>
        <source>batch_sampler() decides the batches, so training.global_batch_size can&apos;t apply. Remove that.</source>
        <translation>batch_sampler() bestimmt die Batches, daher kann training.global_batch_size nicht gelten. Entfernen Sie diese Einstellung.</translation>
    </message>
    <message>
        <source>A divided model needs micro-batches of a fixed size, so it can&apos;t use batch_sampler(). Use sampler().</source>
        <translation>Ein aufgeteiltes Modell braucht Micro-Batches fester Größe und kann batch_sampler() daher nicht nutzen. Verwenden Sie sampler().</translation>
    </message>
    <message>
        <source>%1() needs a map-style dataset(&apos;train&apos;), and must be the workload&apos;s only sampler. Remove it.</source>
        <translation>%1() braucht ein dataset(&apos;train&apos;) im Map-Stil und muss der einzige Sampler des Workloads sein. Entfernen Sie die Methode.</translation>
    </message>
    <message>
        <source>%1() must return an iterable, not %2.</source>
        <translation>%1() muss ein Iterable zurückgeben, nicht %2.</translation>
    </message>
    <message>
        <source>%1() gave %2. A sampler gives indices below %3, and a batch sampler lists of them.</source>
        <translation>%1() lieferte %2. Ein Sampler liefert Indizes unter %3, ein Batch-Sampler Listen solcher Indizes.</translation>
    </message>
</context>
<context>
    <name>bad_signature</name>
    <message>
        <source>Data from another rank lacks the run&apos;s signature, and was not used. Someone on the network may have changed it. Set cluster.network to private.</source>
        <translation>Daten eines anderen Rangs fehlt die Signatur des Laufs, daher wurden sie nicht verwendet. Jemand im Netzwerk könnte sie verändert haben. Setzen Sie cluster.network auf private.</translation>
    </message>
</context>
<context>
    <name>bad_ssh</name>
    <message>
        <source>&apos;%1&apos; is not an SSH host. Use an alias or user@host:port, and put other options in your SSH configuration.</source>
        <translation>„%1“ ist kein SSH-Host. Verwenden Sie einen Alias oder user@host:port; weitere Optionen gehören in Ihre SSH-Konfiguration.</translation>
    </message>
</context>
<context>
    <name>bad_steps</name>
    <message>
        <source>&apos;%1&apos; is not a range of steps. Give the first and the last, such as 100-200; either may be left out.</source>
        <translation>„%1“ ist kein Schrittbereich. Geben Sie den ersten und den letzten Schritt an, etwa 100-200; einer von beiden darf fehlen.</translation>
    </message>
    <message>
        <source>%1 has recorded nothing in those steps. Choose steps that it has taken.</source>
        <translation>%1 hat in diesen Schritten nichts aufgezeichnet. Wählen Sie Schritte, die der Lauf ausgeführt hat.</translation>
    </message>
    <message>
        <source>A range of steps doesn&apos;t apply to the model. Choose its step with --checkpoint.</source>
        <translation>Ein Schrittbereich gilt nicht für das Modell. Wählen Sie seinen Schritt mit --checkpoint.</translation>
    </message>
</context>
<context>
    <name>bad_sweep</name>
    <message>
        <source>A bracket or a quote among the values is not closed.</source>
        <translation>In den Werten ist eine Klammer oder ein Anführungszeichen nicht geschlossen.</translation>
    </message>
    <message>
        <source>Name a setting to vary and its values, such as training.lr=0.1,0.01.</source>
        <translation>Nennen Sie eine zu variierende Einstellung und ihre Werte, etwa training.lr=0.1,0.01.</translation>
    </message>
    <message>
        <source>%1 is given twice. Give all its values in one place.</source>
        <translation>%1 ist doppelt angegeben. Nennen Sie alle Werte dafür an einer Stelle.</translation>
    </message>
    <message>
        <source>Write KEY=A,B,C, such as training.lr=0.1,0.01.</source>
        <translation>Schreiben Sie KEY=A,B,C, etwa training.lr=0.1,0.01.</translation>
    </message>
    <message>
        <source>A sweep names its runs by itself. Vary another setting.</source>
        <translation>Ein Sweep benennt seine Läufe selbst. Variieren Sie eine andere Einstellung.</translation>
    </message>
    <message>
        <source>A value of %1 is empty. Write null for its default.</source>
        <translation>Ein Wert von %1 ist leer. Schreiben Sie „null“ für den Standardwert.</translation>
    </message>
    <message>
        <source>%1 has the same value twice. Remove one.</source>
        <translation>%1 enthält denselben Wert zweimal. Entfernen Sie einen davon.</translation>
    </message>
    <message>
        <source>Nothing was queued. %1</source>
        <translation>Es wurde nichts eingereiht. %1</translation>
    </message>
    <message>
        <source>Choose the setting that these values are for.</source>
        <translation>Wählen Sie die Einstellung, für die diese Werte gelten.</translation>
    </message>
</context>
<context>
    <name>bad_target_modules</name>
    <message>
        <source>The model has no module %1. In workload.fine_tune.target_modules, choose from: %2.</source>
        <translation>Das Modell hat kein Modul %1. Wählen Sie in workload.fine_tune.target_modules aus diesen: %2.</translation>
    </message>
    <message>
        <source>peft can&apos;t add LoRA to these modules. Name linear layers in workload.fine_tune.target_modules. %1</source>
        <translation>peft kann diesen Modulen kein LoRA hinzufügen. Nennen Sie in workload.fine_tune.target_modules lineare Schichten. %1</translation>
    </message>
</context>
<context>
    <name>bad_value</name>
    <message>
        <source>--as takes hot, warm or cold, not &apos;%1&apos;.</source>
        <translation>--as erwartet hot, warm oder cold, nicht „%1“.</translation>
    </message>
    <message>
        <source>Must be %1, not &apos;%2&apos;.</source>
        <translation>Muss %1 sein, nicht „%2“.</translation>
    </message>
    <message>
        <source>Must be %1, not &apos;%2&apos;. Did you mean %3?</source>
        <translation>Muss %1 sein, nicht „%2“. Meinten Sie %3?</translation>
    </message>
    <message>
        <source>%1 is not an argument. Put it in quotes.</source>
        <translation>%1 ist kein Argument. Setzen Sie es in Anführungszeichen.</translation>
    </message>
    <message>
        <source>Must list hot, warm or cold, not &apos;%1&apos;.</source>
        <translation>Muss hot, warm oder cold auflisten, nicht „%1“.</translation>
    </message>
    <message>
        <source>Must be below 1 for the plateau schedule.</source>
        <translation>Muss beim Schedule plateau unter 1 liegen.</translation>
    </message>
</context>
<context>
    <name>bad_variable</name>
    <message>
        <source>Entry %1 must be a variable&apos;s name alone, such as HF_TOKEN, or the start of names, such as WANDB_*.</source>
        <translation>Eintrag %1 darf nur der Name einer Variablen sein, etwa HF_TOKEN, oder der Anfang von Namen, etwa WANDB_*.</translation>
    </message>
</context>
<context>
    <name>bad_weights</name>
    <message>
        <source>%1 is not a whole safetensors file or state dict (%2). Correct training.init_from.</source>
        <translation>%1 ist weder eine vollständige safetensors-Datei noch ein State-Dict (%2). Korrigieren Sie training.init_from.</translation>
    </message>
    <message>
        <source>%1 is not a whole safetensors file. Correct training.init_from.</source>
        <translation>%1 ist keine vollständige safetensors-Datei. Korrigieren Sie training.init_from.</translation>
    </message>
    <message>
        <source>%1 holds tensors of the type %2, which Paceline cannot read. Convert them, or correct training.init_from.</source>
        <translation>%1 enthält Tensoren vom Typ %2, die Paceline nicht lesen kann. Wandeln Sie sie um oder korrigieren Sie training.init_from.</translation>
    </message>
</context>
<context>
    <name>bad_workload</name>
    <message>
        <source>model() must return a torch.nn.Module, not %1.</source>
        <translation>model() muss ein torch.nn.Module zurückgeben, nicht %1.</translation>
    </message>
    <message>
        <source>The model has no parameter to train. Leave requires_grad on for at least one.</source>
        <translation>Das Modell hat keinen trainierbaren Parameter. Lassen Sie requires_grad für mindestens einen eingeschaltet.</translation>
    </message>
    <message>
        <source>The parameter %1 is lazy or complex. Run a first batch in model(), or keep pairs of reals.</source>
        <translation>Der Parameter %1 ist lazy oder komplex. Führen Sie in model() einen ersten Batch aus oder verwenden Sie Paare reeller Zahlen.</translation>
    </message>
    <message>
        <source>optimizer(model) must return a torch.optim.Optimizer, not %1.</source>
        <translation>optimizer(model) muss einen torch.optim.Optimizer zurückgeben, nicht %1.</translation>
    </message>
    <message>
        <source>The optimiser has a parameter that ranks would not average. Make it part of the model.</source>
        <translation>Der Optimierer hat einen Parameter, den die Ränge nicht mitteln würden. Nehmen Sie ihn ins Modell auf.</translation>
    </message>
    <message>
        <source>What %1 returns needs the methods model, dataset and loss. It lacks: %2.</source>
        <translation>Was %1 zurückgibt, braucht die Methoden model, dataset und loss. Nicht vorhanden: %2.</translation>
    </message>
    <message>
        <source>evaluate_split() scores what evaluate() returns. Add that method too.</source>
        <translation>evaluate_split() bewertet, was evaluate() zurückgibt. Fügen Sie auch diese Methode hinzu.</translation>
    </message>
    <message>
        <source>sample_lengths() must give one whole number for each of the %1 samples of dataset(&apos;%2&apos;).</source>
        <translation>sample_lengths() muss für jedes der %1 Samples von dataset(&apos;%2&apos;) eine ganze Zahl liefern.</translation>
    </message>
    <message>
        <source>ReduceLROnPlateau has the mode %1, which doesn&apos;t suit training.best_metric (%2), the metric that it is given. Change one of the two.</source>
        <translation>ReduceLROnPlateau hat den Modus %1, der nicht zu seiner Metrik training.best_metric (%2) passt. Ändern Sie eines von beiden.</translation>
    </message>
</context>
<context>
    <name>best_mode</name>
    <message>
        <source>The name %1 doesn&apos;t tell whether lower or higher is better. Set training.best_mode to min or max.</source>
        <translation>Am Namen %1 ist nicht zu erkennen, ob niedriger oder höher besser ist. Setzen Sie training.best_mode auf min oder max.</translation>
    </message>
</context>
<context>
    <name>best_weights</name>
    <message>
        <source>The last has the best %2, %3.</source>
        <translation>Der letzte hat den besten Wert für %2: %3.</translation>
    </message>
    <message>
        <source>Step %1 has the best %2, %3: export it with --checkpoint best.</source>
        <translation>Schritt %1 hat den besten Wert für %2, %3: Exportieren Sie ihn mit --checkpoint best.</translation>
    </message>
</context>
<context>
    <name>bf16_emulated</name>
    <message>
        <source>%1, %2, only emulates bf16, which is slow. Set training.precision to auto or fp16.</source>
        <translation>%1, %2, emuliert bf16 nur, was langsam ist. Setzen Sie training.precision auf auto oder fp16.</translation>
    </message>
</context>
<context>
    <name>blow_up</name>
    <message>
        <source>Lower %1 to %2.</source>
        <translation>Senken Sie %1 auf %2.</translation>
    </message>
    <message>
        <source>Lower %1 to %2, or set ddp.max_grad_norm.</source>
        <translation>Senken Sie %1 auf %2 oder setzen Sie ddp.max_grad_norm.</translation>
    </message>
    <message>
        <source>The loss has grown from %1 to %2 since step %3.</source>
        <translation>Der Loss ist seit Schritt %3 von %1 auf %2 gestiegen.</translation>
    </message>
    <message>
        <source>The loss grew from %2 to %3, and training overflowed at step %1.</source>
        <translation>Der Loss stieg von %2 auf %3, und bei Schritt %1 kam es im Training zu einem Überlauf.</translation>
    </message>
    <message>
        <source>Training gave a value that is not finite in its very first step, step %1.</source>
        <translation>Das Training ergab schon im ersten Schritt (Schritt %1) einen nicht endlichen Wert.</translation>
    </message>
    <message>
        <source>Training gave a value that is not finite at step %1, straight after a loss of %3.</source>
        <translation>Das Training ergab bei Schritt %1 einen nicht endlichen Wert, direkt nach einem Loss von %3.</translation>
    </message>
    <message>
        <source>Lower the script&apos;s learning rate, or clip its gradients if it doesn&apos;t yet.</source>
        <translation>Senken Sie die Lernrate des Skripts oder verwenden Sie Gradient Clipping, falls es das noch nicht tut.</translation>
    </message>
    <message>
        <source>The loss shot up from %1 to over %4 after step %3. It is now %2, which is back where training began.</source>
        <translation>Der Loss ist nach Schritt %3 von %1 auf über %4 hochgeschnellt. Jetzt liegt er bei %2 und damit wieder dort, wo das Training begann.</translation>
    </message>
    <message>
        <source>The loss was not finite at step %1, but has recovered since (steps affected: %4).</source>
        <translation>Der Loss war bei Schritt %1 nicht endlich, hat sich aber seither erholt (betroffene Schritte: %4).</translation>
    </message>
    <message>
        <source>fp16 overflows easily, so set %1 to %2.</source>
        <translation>fp16 läuft leicht über; setzen Sie daher %1 auf %2.</translation>
    </message>
    <message>
        <source>Check that step&apos;s samples and the initial weights, and look for log(0) or a division by zero in the loss.</source>
        <translation>Prüfen Sie die Samples dieses Schritts und die Anfangsgewichte, und suchen Sie im Loss nach log(0) oder einer Division durch null.</translation>
    </message>
    <message>
        <source>Check that step&apos;s samples, and look for log(0) or a division by zero in the loss. If you find nothing, lower %1 to %2.</source>
        <translation>Prüfen Sie die Samples dieses Schritts, und suchen Sie im Loss nach log(0) oder einer Division durch null. Wenn Sie nichts finden, senken Sie %1 auf %2.</translation>
    </message>
    <message>
        <source>Check that step&apos;s samples, and look for log(0) or a division by zero in the loss. If you find nothing, lower the script&apos;s learning rate.</source>
        <translation>Prüfen Sie die Samples dieses Schritts, und suchen Sie im Loss nach log(0) oder einer Division durch null. Wenn Sie nichts finden, senken Sie die Lernrate des Skripts.</translation>
    </message>
</context>
<context>
    <name>building_engine</name>
    <message>
        <source>Building the engine for PyTorch %1, once: %2%</source>
        <translation>Die Engine für PyTorch %1 wird einmalig gebaut: %2 %</translation>
    </message>
</context>
<context>
    <name>cancelled</name>
    <message>
        <source>The check was stopped.</source>
        <translation>Die Prüfung wurde abgebrochen.</translation>
    </message>
</context>
<context>
    <name>cannot_create</name>
    <message>
        <source>Cannot write %1: %2. Choose a folder that you can write to.</source>
        <translation>%1 kann nicht geschrieben werden: %2. Wählen Sie einen Ordner, in dem Sie Schreibrechte haben.</translation>
    </message>
</context>
<context>
    <name>cannot_delete</name>
    <message>
        <source>Cannot delete %1: %2. Check its permissions.</source>
        <translation>%1 kann nicht gelöscht werden: %2. Prüfen Sie die Rechte.</translation>
    </message>
    <message>
        <source>Part of the run could not be removed: %2. It is now in %1.</source>
        <translation>Ein Teil des Laufs ließ sich nicht entfernen: %2. Er liegt jetzt in %1.</translation>
    </message>
</context>
<context>
    <name>cannot_edit</name>
    <message>
        <source>%1 cannot be changed in place here. Change it in the file&apos;s text.</source>
        <translation>%1 lässt sich hier nicht direkt ändern. Ändern Sie es im Text der Datei.</translation>
    </message>
</context>
<context>
    <name>cannot_read</name>
    <message>
        <source>Cannot read %1: %2. Check the path and its permissions.</source>
        <translation>%1 kann nicht gelesen werden: %2. Prüfen Sie den Pfad und seine Rechte.</translation>
    </message>
</context>
<context>
    <name>cannot_split</name>
    <message>
        <source>The layers of a Python model cannot be split. Use stages, or a built-in model.</source>
        <translation>Die Schichten eines Python-Modells lassen sich nicht splitten. Verwenden Sie Stufen oder ein integriertes Modell.</translation>
    </message>
    <message>
        <source>Layer %1 is a %2, which cannot be split. Only built-in linear layers and transformer blocks can.</source>
        <translation>Schicht %1 ist vom Typ %2 und lässt sich nicht splitten. Das geht nur mit integrierten linearen Schichten und Transformer-Blöcken.</translation>
    </message>
    <message>
        <source>the model has batch norm</source>
        <translation>das Modell enthält Batch-Norm</translation>
    </message>
    <message>
        <source>loss() gives %1 for a few samples, but %2 as the mean over two parts of them</source>
        <translation>loss() ergibt %1 für einige Beispiele, aber %2 als Mittel über zwei Teile davon</translation>
    </message>
    <message>
        <source>each forward pass changes the buffer %1</source>
        <translation>jeder Vorwärtsdurchlauf ändert den Puffer %1</translation>
    </message>
    <message>
        <source>loss() gives another result when it is called again for the same samples</source>
        <translation>loss() liefert beim erneuten Aufruf für dieselben Beispiele ein anderes Ergebnis</translation>
    </message>
    <message>
        <source>loss() or collate() draws from random or NumPy, so it can&apos;t be compared</source>
        <translation>loss() oder collate() zieht Zahlen aus random oder NumPy und lässt sich daher nicht vergleichen</translation>
    </message>
    <message>
        <source>each call of loss() changes a parameter, or gives it a hook</source>
        <translation>jeder Aufruf von loss() ändert einen Parameter oder gibt ihm einen Hook</translation>
    </message>
    <message>
        <source>each call of loss() changes the variable %1</source>
        <translation>jeder Aufruf von loss() ändert die Variable %1</translation>
    </message>
</context>
<context>
    <name>cannot_start</name>
    <message>
        <source>Cannot start %1: %2</source>
        <translation>%1 kann nicht gestartet werden: %2</translation>
    </message>
    <message>
        <source>The rank could not start: %1. Check the host&apos;s python and address.</source>
        <translation>Der Rang konnte nicht starten: %1. Prüfen Sie python und address des Hosts.</translation>
    </message>
    <message>
        <source>The ranks could not connect to each other: %1. Check each host&apos;s address, and its firewall.</source>
        <translation>Die Ränge konnten sich nicht verbinden: %1. Prüfen Sie address und Firewall jedes Hosts.</translation>
    </message>
</context>
<context>
    <name>cannot_test</name>
    <message>
        <source>the loss of the samples that were tried isn&apos;t finite</source>
        <translation>der Verlust der geprüften Beispiele ist nicht endlich</translation>
    </message>
    <message>
        <source>loss() failed when it was tried without gradients (%1)</source>
        <translation>loss() schlug beim Versuch ohne Gradienten fehl (%1)</translation>
    </message>
</context>
<context>
    <name>cannot_write</name>
    <message>
        <source>Cannot write %1: %2. Check the folder, its permissions and the free space.</source>
        <translation>%1 kann nicht geschrieben werden: %2. Prüfen Sie den Ordner, seine Rechte und den freien Platz.</translation>
    </message>
    <message>
        <source>The disk that holds %1 is full. Free some space, then resume the run.</source>
        <translation>Der Datenträger mit %1 ist voll. Schaffen Sie Platz und setzen Sie den Lauf dann fort.</translation>
    </message>
    <message>
        <source>Cannot write %1. Name a file in a folder that exists.</source>
        <translation>%1 kann nicht geschrieben werden. Geben Sie eine Datei in einem vorhandenen Ordner an.</translation>
    </message>
    <message>
        <source>This can&apos;t be written to standard output. Give a file&apos;s name.</source>
        <translation>Dies lässt sich nicht auf die Standardausgabe schreiben. Geben Sie einen Dateinamen an.</translation>
    </message>
    <message>
        <source>The export has a file with the name %1, which can&apos;t be used.</source>
        <translation>Der Export enthält eine Datei mit dem Namen %1, der sich nicht verwenden lässt.</translation>
    </message>
    <message>
        <source>%1 is a file, but this export writes a folder. Choose another name.</source>
        <translation>%1 ist eine Datei, dieser Export schreibt aber einen Ordner. Wählen Sie einen anderen Namen.</translation>
    </message>
    <message>
        <source>You may not write to %1. Choose another folder.</source>
        <translation>Sie haben keine Schreibrechte für %1. Wählen Sie einen anderen Ordner.</translation>
    </message>
    <message>
        <source>Cannot write %1: %2</source>
        <translation>%1 kann nicht geschrieben werden: %2</translation>
    </message>
    <message>
        <source>%1 is a folder, but the export has a file of that name. Move it away, or choose a new folder.</source>
        <translation>%1 ist ein Ordner, der Export enthält aber eine Datei dieses Namens. Verschieben Sie ihn oder wählen Sie einen neuen Ordner.</translation>
    </message>
    <message>
        <source>%1 can&apos;t be stored in %2: %3. Make room there, or set HF_HOME in the host&apos;s env.</source>
        <translation>%1 kann nicht in %2 gespeichert werden: %3. Schaffen Sie dort Platz oder setzen Sie HF_HOME im env des Hosts.</translation>
    </message>
</context>
<context>
    <name>caught_up</name>
    <message>
        <source>Rank %1 has caught up</source>
        <translation>Rang %1 hat aufgeholt</translation>
    </message>
</context>
<context>
    <name>checkpoint_damaged</name>
    <message>
        <source>The checkpoint %1 is damaged. Remove it to use an earlier one.</source>
        <translation>Der Checkpoint %1 ist beschädigt. Entfernen Sie ihn, um einen früheren zu verwenden.</translation>
    </message>
    <message>
        <source>The weights of step %1 are damaged or missing. Choose another step.</source>
        <translation>Die Gewichte von Schritt %1 sind beschädigt oder fehlen. Wählen Sie einen anderen Schritt.</translation>
    </message>
</context>
<context>
    <name>checkpoint_skipped</name>
    <message>
        <source>%1 is damaged, and was set aside.</source>
        <translation>%1 ist beschädigt und wurde beiseitegelegt.</translation>
    </message>
</context>
<context>
    <name>chunks_split</name>
    <message>
        <source>The device ran out of memory in a validation. This rank now validates batches of at most %1 samples.</source>
        <translation>Bei einer Validierung ging dem Gerät der Speicher aus. Dieser Rang validiert nun Batches von höchstens %1 Beispielen.</translation>
    </message>
    <message>
        <source>The device ran out of memory in step %1. This rank now accumulates its gradient over chunks of at most %2 samples, which gave the same loss in a test. To start that way, set its host&apos;s max_batch_size.</source>
        <translation>In Schritt %1 ging dem Gerät der Speicher aus. Dieser Rang akkumuliert seinen Gradienten nun über Teilstücke von höchstens %2 Beispielen, die in einem Test denselben Verlust ergaben. Um gleich so zu beginnen, setzen Sie max_batch_size seines Hosts.</translation>
    </message>
    <message>
        <source>The device ran out of memory. This rank now accumulates its gradient over chunks of at most %1 tokens, which gives the same result.</source>
        <translation>Dem Gerät ging der Speicher aus. Dieser Rang akkumuliert seinen Gradienten nun über Teilstücke von höchstens %1 Tokens, was dasselbe Ergebnis liefert.</translation>
    </message>
</context>
<context>
    <name>clock_offset</name>
    <message>
        <source>Its clock is %1 ± %2 ms ahead; the timeline allows for that</source>
        <translation>Seine Uhr geht %1 ± %2 ms vor; die Zeitleiste gleicht das aus</translation>
    </message>
</context>
<context>
    <name>code_changed</name>
    <message>
        <source>The run takes the project&apos;s current code. These files have changed: %1. With --keep-code it would keep its old copy.</source>
        <translation>Der Lauf übernimmt den aktuellen Code des Projekts. Diese Dateien haben sich geändert: %1. Mit --keep-code behielte er seine alte Kopie.</translation>
    </message>
    <message>
        <source>The run goes back to the code that it last trained with. These files differ: %1.</source>
        <translation>Der Lauf kehrt zu dem Code zurück, mit dem er zuletzt trainiert hat. Diese Dateien unterscheiden sich: %1.</translation>
    </message>
</context>
<context>
    <name>code_kept</name>
    <message>
        <source>The project is no longer in %1, so the run keeps its own copy of the code.</source>
        <translation>Das Projekt liegt nicht mehr in %1, daher behält der Lauf seine eigene Kopie des Codes.</translation>
    </message>
    <message>
        <source>%1 is no longer in %2, so the run keeps its own copy of all the code. If you have renamed it, stop the run, give it its old name, and resume.</source>
        <translation>%1 liegt nicht mehr in %2, daher behält der Lauf seine eigene Kopie des gesamten Codes. Falls Sie es umbenannt haben, stoppen Sie den Lauf, geben Sie ihm den alten Namen, und setzen Sie fort.</translation>
    </message>
</context>
<context>
    <name>cold_change</name>
    <message>
        <source>This setting cannot change during a run. Start a new run for it, as &apos;paceline patch&apos; does.</source>
        <translation>Diese Einstellung lässt sich während eines Laufs nicht ändern. Starten Sie dafür einen neuen Lauf, wie es &apos;paceline patch&apos; tut.</translation>
    </message>
</context>
<context>
    <name>collective</name>
    <message>
        <source>An all-reduce of %1 takes %2 ms, with %3</source>
        <translation>Ein All-Reduce von %1 dauert %2 ms, mit %3</translation>
    </message>
</context>
<context>
    <name>command_failed</name>
    <message>
        <source>%1 failed:
%2</source>
        <translation>%1 ist fehlgeschlagen:
%2</translation>
    </message>
</context>
<context>
    <name>compile_divided</name>
    <message>
        <source>A model that is divided under model_parallel can&apos;t be compiled. Remove one of the two.</source>
        <translation>Ein unter model_parallel aufgeteiltes Modell lässt sich nicht kompilieren. Entfernen Sie eines von beiden.</translation>
    </message>
</context>
<context>
    <name>complex_key</name>
    <message>
        <source>A key must be a name. Check the brackets and colons here.</source>
        <translation>Ein Schlüssel muss ein Name sein. Prüfen Sie hier die Klammern und Doppelpunkte.</translation>
    </message>
</context>
<context>
    <name>concat_dim</name>
    <message>
        <source>dim must be from 1 to %1 here; 0 is the batch.</source>
        <translation>dim muss hier zwischen 1 und %1 liegen; 0 ist der Batch.</translation>
    </message>
</context>
<context>
    <name>connecting</name>
    <message>
        <source>Connecting to %1</source>
        <translation>Verbindung zu %1 wird aufgebaut</translation>
    </message>
</context>
<context>
    <name>constant_label</name>
    <message>
        <source>In %1, every label is %3, so there is nothing to learn. The label is column %2. Name the right one in workload.dataset.label.</source>
        <translation>In %1 ist jedes Label %3, also gibt es nichts zu lernen. Das Label ist Spalte %2. Nennen Sie die richtige in workload.dataset.label.</translation>
    </message>
    <message>
        <source>All samples of %1 have the same label, so there is nothing to learn. Check how the labels were saved.</source>
        <translation>Alle Samples von %1 haben dasselbe Label, also gibt es nichts zu lernen. Prüfen Sie, wie die Labels gespeichert wurden.</translation>
    </message>
    <message>
        <source>The samples of %1 that are left for training all have the same label. Lower workload.dataset.validation_fraction, or add samples.</source>
        <translation>Die Samples von %1, die für das Training bleiben, haben alle dasselbe Label. Senken Sie workload.dataset.validation_fraction oder fügen Sie Samples hinzu.</translation>
    </message>
</context>
<context>
    <name>copy_damaged</name>
    <message>
        <source>A file changed while it was being copied. Launch again.</source>
        <translation>Eine Datei wurde während des Kopierens geändert. Starten Sie erneut.</translation>
    </message>
    <message>
        <source>%1 changed while it was being copied. Launch again.</source>
        <translation>%1 wurde während des Kopierens geändert. Starten Sie erneut.</translation>
    </message>
    <message>
        <source>%1 changed while it was being copied. Export again.</source>
        <translation>%1 hat sich während des Kopierens geändert. Exportieren Sie erneut.</translation>
    </message>
</context>
<context>
    <name>copying_engine</name>
    <message>
        <source>Copying the engine</source>
        <translation>Die Engine wird kopiert</translation>
    </message>
</context>
<context>
    <name>copying_file</name>
    <message>
        <source>Copying %4, %2: %3%</source>
        <translation>%4 wird kopiert, %2: %3 %</translation>
    </message>
    <message>
        <source>Copying %1 files, %2: %3%</source>
        <translation>%1 Dateien werden kopiert, %2: %3 %</translation>
    </message>
    <message>
        <source>Copying %1: %2%</source>
        <translation>%1 wird kopiert: %2 %</translation>
    </message>
</context>
<context>
    <name>csv_ambiguous</name>
    <message>
        <source>%1: row %2 has &apos;%4&apos; in column %3, which could be a fraction or thousands. Save numbers with a decimal point and no separator.</source>
        <translation>%1: Zeile %2 enthält in Spalte %3 „%4“; das kann eine Dezimalzahl oder eine Zahl mit Tausendertrennzeichen sein. Speichern Sie Zahlen mit Dezimalpunkt und ohne Trennzeichen.</translation>
    </message>
</context>
<context>
    <name>csv_class</name>
    <message>
        <source>%1: row %2 ends in the label &apos;%4&apos;, as if the file was cut short. Fetch it again, or end it with a line break.</source>
        <translation>%1: Zeile %2 endet mit dem Label „%4“, als wäre die Datei abgeschnitten. Laden Sie sie erneut oder schließen Sie sie mit einem Zeilenumbruch ab.</translation>
    </message>
    <message>
        <source>%1: row %2 has the label &apos;%4&apos;, which no training row has. Correct or remove it.</source>
        <translation>%1: Zeile %2 hat das Label „%4“, das in keiner Trainingszeile vorkommt. Korrigieren oder entfernen Sie es.</translation>
    </message>
    <message>
        <source>%1: row %2 has the label &apos;%4&apos;, which an earlier row spells slightly differently. Spell them alike.</source>
        <translation>%1: Zeile %2 hat das Label „%4“, das in einer früheren Zeile etwas anders geschrieben ist. Schreiben Sie beide gleich.</translation>
    </message>
</context>
<context>
    <name>csv_columns</name>
    <message>
        <source>%1 is not a table with two columns or more. Separate its cells with commas, semicolons or tabs.</source>
        <translation>%1 ist keine Tabelle mit mindestens zwei Spalten. Trennen Sie die Zellen mit Kommas, Semikolons oder Tabulatoren.</translation>
    </message>
</context>
<context>
    <name>csv_extra</name>
    <message>
        <source>%1: row %2 has more cells than the table has columns. Put quotes around cells that hold the separator.</source>
        <translation>%1: Zeile %2 hat mehr Zellen als die Tabelle Spalten. Setzen Sie Zellen, die das Trennzeichen enthalten, in Anführungszeichen.</translation>
    </message>
</context>
<context>
    <name>csv_header</name>
    <message>
        <source>%1: row %2 counts from 0. It could be a sample, or the header that pandas writes. Set workload.dataset.header to true or false.</source>
        <translation>%1: Zeile %2 zählt ab 0. Sie könnte ein Sample sein oder die Kopfzeile, die pandas schreibt. Setzen Sie workload.dataset.header auf true oder false.</translation>
    </message>
</context>
<context>
    <name>csv_label</name>
    <message>
        <source>In %1, the column %2 would be the label, but it is dropped. Name the label&apos;s column in workload.dataset.label.</source>
        <translation>In %1 wäre die Spalte %2 das Label, sie wird aber weggelassen. Nennen Sie die Label-Spalte in workload.dataset.label.</translation>
    </message>
    <message>
        <source>%1 has no column %2. It has %3. Correct workload.dataset.%4.</source>
        <translation>%1 hat keine Spalte %2. Vorhanden: %3. Korrigieren Sie workload.dataset.%4.</translation>
    </message>
    <message>
        <source>%1 has no column %2, which the training file has. It has %3. Correct it, or name only the training file as the data set&apos;s root.</source>
        <translation>%1 hat keine Spalte %2, die Trainingsdatei aber schon. Vorhanden: %3. Korrigieren Sie die Datei oder geben Sie als root des Datensatzes nur die Trainingsdatei an.</translation>
    </message>
    <message>
        <source>%1: the column %2 is the label, but %3 of %4 rows have no value in it. Name the label&apos;s column in workload.dataset.label.</source>
        <translation>%1: Die Spalte %2 ist das Label, aber %3 von %4 Zeilen haben darin keinen Wert. Nennen Sie die Label-Spalte in workload.dataset.label.</translation>
    </message>
</context>
<context>
    <name>csv_missing</name>
    <message>
        <source>%1: row %2 ends before column %3. Give it an empty cell for each missing value, remove it, or fetch the file again if it was cut short.</source>
        <translation>%1: Zeile %2 endet vor Spalte %3. Geben Sie ihr für jeden fehlenden Wert eine leere Zelle, entfernen Sie sie oder laden Sie die Datei erneut, falls sie abgeschnitten wurde.</translation>
    </message>
</context>
<context>
    <name>csv_no_inputs</name>
    <message>
        <source>%1 has no input left: each of its other columns is dropped, counts the rows, is empty, or holds dates or nearly unique text. They are %2. Name the inputs in workload.dataset.columns.</source>
        <translation>%1 hat keine Eingabe mehr: Jede der übrigen Spalten ist weggelassen, zählt die Zeilen, ist leer oder enthält Datumsangaben oder fast eindeutigen Text. Es sind %2. Nennen Sie die Eingaben in workload.dataset.columns.</translation>
    </message>
</context>
<context>
    <name>csv_not_number</name>
    <message>
        <source>%1: row %2 has &apos;%4&apos; in column %3, where a number is needed. Correct it, or name the column in workload.dataset.drop_columns or workload.dataset.categorical_columns.</source>
        <translation>%1: Zeile %2 hat &apos;%4&apos; in Spalte %3, wo eine Zahl nötig ist. Korrigieren Sie den Wert oder nennen Sie die Spalte in workload.dataset.drop_columns oder workload.dataset.categorical_columns.</translation>
    </message>
    <message>
        <source>%1: row %2 has &apos;%4&apos; in column %3, where the other labels are numbers. Correct it, or workload.dataset.label.</source>
        <translation>%1: Zeile %2 hat &apos;%4&apos; in Spalte %3, wo die anderen Labels Zahlen sind. Korrigieren Sie den Wert oder workload.dataset.label.</translation>
    </message>
</context>
<context>
    <name>csv_quote</name>
    <message>
        <source>%1: row %2 opens a quote that is never closed. Close it, or fetch the file again if it was cut short.</source>
        <translation>%1: Zeile %2 öffnet ein Anführungszeichen, das nie geschlossen wird. Schließen Sie es oder laden Sie die Datei erneut, falls sie abgeschnitten ist.</translation>
    </message>
</context>
<context>
    <name>csv_total</name>
    <message>
        <source>%1: row %2 begins with &apos;%4&apos;, so it seems to sum up the others. Remove it.</source>
        <translation>%1: Zeile %2 beginnt mit &apos;%4&apos; und scheint die anderen zusammenzufassen. Entfernen Sie sie.</translation>
    </message>
</context>
<context>
    <name>data</name>
    <message>
        <source>Raise num_workers of the script&apos;s DataLoader, and do less between steps.</source>
        <translation>Erhöhen Sie num_workers im DataLoader des Skripts und verringern Sie die Arbeit zwischen den Schritten.</translation>
    </message>
    <message>
        <source>More loader processes would find no free core, so prepare the samples beforehand or keep them on a faster disk.</source>
        <translation>Weitere Loader-Prozesse fänden keinen freien Kern. Bereiten Sie die Samples daher vorab auf oder legen Sie sie auf einen schnelleren Datenträger.</translation>
    </message>
    <message>
        <source>To load batches ahead, set %1 to %2.</source>
        <translation>Um Batches im Voraus zu laden, setzen Sie %1 auf %2.</translation>
    </message>
    <message>
        <source>The run is bound by data loading, which takes %1 of the ranks&apos; time.</source>
        <translation>Der Engpass des Laufs ist das Laden der Daten: Es kostet die Ränge %1 ihrer Zeit.</translation>
    </message>
    <message>
        <source>Do less between steps, or have a DataLoader with num_workers prepare the batches ahead.</source>
        <translation>Verringern Sie die Arbeit zwischen den Schritten oder lassen Sie einen DataLoader mit num_workers die Batches im Voraus vorbereiten.</translation>
    </message>
    <message>
        <source>Rank %1 on %2 spends %3 of its time loading data. The mean over all ranks is %4.</source>
        <translation>Rang %1 auf %2 verbringt %3 seiner Zeit mit dem Laden von Daten. Im Mittel aller Ränge sind es %4.</translation>
    </message>
    <message>
        <source>The model computes faster than its batches can be prepared. Give each rank more cores in %1.</source>
        <translation>Das Modell rechnet schneller, als seine Batches vorbereitet werden können. Geben Sie jedem Rang in %1 mehr Kerne.</translation>
    </message>
    <message>
        <source>The model computes faster than its batches can be prepared, and %3 has no core to spare. In %1, choose a host with more cores for each rank.</source>
        <translation>Das Modell rechnet schneller, als seine Batches vorbereitet werden können, und %3 hat keinen Kern übrig. Wählen Sie in %1 einen Host mit mehr Kernen je Rang.</translation>
    </message>
</context>
<context>
    <name>data_ambiguous</name>
    <message>
        <source>In %1, both %2 and %3 could be meant. Keep one data set in a folder.</source>
        <translation>In %1 kommen sowohl %2 als auch %3 infrage. Legen Sie nur einen Datensatz pro Ordner ab.</translation>
    </message>
</context>
<context>
    <name>data_changed</name>
    <message>
        <source>The run trained on %1 samples, but there are now %2. Put the data back, or resume with --accept-changed-data.</source>
        <translation>Der Lauf hat mit %1 Beispielen trainiert, jetzt sind es aber %2. Stellen Sie die Daten wieder her, oder setzen Sie mit --accept-changed-data fort.</translation>
    </message>
    <message>
        <source>The files of %1 have other names, sizes or times than when the run last trained.</source>
        <translation>Die Dateien von %1 haben andere Namen, Größen oder Zeiten als beim letzten Training des Laufs.</translation>
    </message>
    <message>
        <source>The data in %1 has another hash than when the run last trained.</source>
        <translation>Die Daten in %1 haben einen anderen Hash als beim letzten Training des Laufs.</translation>
    </message>
    <message>
        <source>%1 Put the data back, or resume with --accept-changed-data.</source>
        <translation>%1 Stellen Sie die Daten wieder her, oder setzen Sie mit --accept-changed-data fort.</translation>
    </message>
    <message>
        <source>%1 The run goes on with it.</source>
        <translation>%1 Der Lauf geht mit diesen Daten weiter.</translation>
    </message>
    <message>
        <source>%1 is now %2, but was %3 when the checkpoint was saved. Put the data back, or resume with --accept-changed-data.</source>
        <translation>%1 ist jetzt %2, war beim Speichern des Checkpoints aber %3. Stellen Sie die Daten wieder her, oder setzen Sie mit --accept-changed-data fort.</translation>
    </message>
    <message>
        <source>With the new code or settings, %1 is %2. It was %3 when the checkpoint was saved.</source>
        <translation>Mit dem neuen Code oder den neuen Einstellungen ist %1 gleich %2. Beim Speichern des Checkpoints war es %3.</translation>
    </message>
    <message>
        <source>Epoch %1 now has only %2 samples, but the run has trained %3 of it. Put the data back.</source>
        <translation>Epoche %1 hat jetzt nur %2 Samples, der Lauf hat aber schon auf %3 daraus trainiert. Stellen Sie die Daten wieder her.</translation>
    </message>
    <message>
        <source>The files of %1 have other names or sizes than when the run last trained. What the workload derives from them may not suit the weights.</source>
        <translation>Die Dateien von %1 haben andere Namen oder Größen als beim letzten Training des Laufs. Was der Workload aus ihnen ableitet, passt womöglich nicht zu den Gewichten.</translation>
    </message>
</context>
<context>
    <name>data_count</name>
    <message>
        <source>%1 has %2 labels for %3 samples. Use files of the same data set.</source>
        <translation>%1 hat %2 Labels für %3 Samples. Verwenden Sie Dateien desselben Datensatzes.</translation>
    </message>
</context>
<context>
    <name>data_differs</name>
    <message>
        <source>Its data has the hash %1, but that of %2 has %3. Correct its data_root, or leave that out to have the data copied.</source>
        <translation>Seine Daten haben den Hash %1, die von %2 aber %3. Korrigieren Sie sein data_root oder lassen Sie es weg, damit die Daten kopiert werden.</translation>
    </message>
    <message>
        <source>Its model or its data differs from the other ranks&apos;. Correct the host&apos;s data_root, or leave it out to have the data copied.</source>
        <translation>Sein Modell oder seine Daten weichen von denen der anderen Ränge ab. Korrigieren Sie data_root des Hosts oder lassen Sie es weg, damit die Daten kopiert werden.</translation>
    </message>
    <message>
        <source>The ranks of its replica have different data. Correct the hosts&apos; data_root, or leave it out to have the data copied.</source>
        <translation>Die Ränge seines Replikats haben unterschiedliche Daten. Korrigieren Sie data_root der Hosts oder lassen Sie es weg, damit die Daten kopiert werden.</translation>
    </message>
    <message>
        <source>This rank&apos;s data differs from rank 0&apos;s. Correct the host&apos;s data_root, or leave it out to have the data copied.</source>
        <translation>Die Daten dieses Rangs weichen von denen von Rang 0 ab. Korrigieren Sie data_root des Hosts oder lassen Sie es weg, damit die Daten kopiert werden.</translation>
    </message>
    <message>
        <source>Its data has the hash %1, but that of %2 has %3. Let nothing write to the data&apos;s folder, and check again.</source>
        <translation>Seine Daten haben den Hash %1, die von %2 aber %3. Sorgen Sie dafür, dass nichts in den Datenordner schreibt, und prüfen Sie erneut.</translation>
    </message>
    <message>
        <source>Its data has the hash %1, but that of %2 has %3. Correct the data_root of %2, or leave that out to have the data copied.</source>
        <translation>Seine Daten haben den Hash %1, die von %2 aber %3. Korrigieren Sie das data_root von %2 oder lassen Sie es weg, damit die Daten kopiert werden.</translation>
    </message>
    <message>
        <source>%1 is %2 on this rank, but %3 on rank %4. dataset() must give the same on every rank: sort what you list, and don&apos;t shard it yourself. If a host has a data_root, compare its files.</source>
        <translation>%1 ist auf diesem Rang %2, auf Rang %4 aber %3. dataset() muss auf jedem Rang dasselbe liefern: Sortieren Sie, was Sie auflisten, und teilen Sie die Daten nicht selbst auf. Hat ein Host ein data_root, vergleichen Sie dessen Dateien.</translation>
    </message>
    <message>
        <source>%1 is %2 in a loader process, but %3 in its rank. Each process builds the dataset itself, so dataset() must give the same every time. Or set training.loader_workers to 0.</source>
        <translation>%1 ist in einem Ladeprozess %2, in dessen Rang aber %3. Jeder Prozess baut den Datensatz selbst auf, daher muss dataset() jedes Mal dasselbe liefern. Oder setzen Sie training.loader_workers auf 0.</translation>
    </message>
    <message>
        <source>%1 is %2 in one pass, but %3 in the next, so ranks would repeat and skip samples. Make the iterator anew in each call, and draw from the global random generators or from one that you seed.</source>
        <translation>%1 ist in einem Durchlauf %2, im nächsten aber %3, sodass Ränge Samples wiederholen und überspringen würden. Erzeugen Sie den Iterator bei jedem Aufruf neu, und verwenden Sie die globalen Zufallsgeneratoren oder einen, dessen Seed Sie setzen.</translation>
    </message>
    <message>
        <source>The data now ends after %1 samples, but had more before. It must give the same on every pass.</source>
        <translation>Die Daten enden jetzt nach %1 Samples, zuvor waren es aber mehr. Sie müssen bei jedem Durchlauf dasselbe liefern.</translation>
    </message>
    <message>
        <source>Its training data ends after %1 samples of epoch %2, but another rank&apos;s goes on. The dataset and any sampler must give the same on every rank. If a host has a data_root, compare its files.</source>
        <translation>Seine Trainingsdaten enden nach %1 Samples der Epoche %2, die eines anderen Rangs gehen aber weiter. Der Datensatz und ein etwaiger Sampler müssen auf jedem Rang dasselbe liefern. Hat ein Host ein data_root, vergleichen Sie dessen Dateien.</translation>
    </message>
    <message>
        <source>Its training data goes on after %1 samples of epoch %2, where other ranks&apos; ends. The dataset and any sampler must give the same on every rank. If a host has a data_root, compare its files.</source>
        <translation>Seine Trainingsdaten gehen nach %1 Samples der Epoche %2 weiter, wo die anderer Ränge enden. Der Datensatz und ein etwaiger Sampler müssen auf jedem Rang dasselbe liefern. Hat ein Host ein data_root, vergleichen Sie dessen Dateien.</translation>
    </message>
</context>
<context>
    <name>data_empty</name>
    <message>
        <source>%1 holds no data. Replace or remove it.</source>
        <translation>%1 enthält keine Daten. Ersetzen oder entfernen Sie die Datei.</translation>
    </message>
</context>
<context>
    <name>data_entries_differ</name>
    <message>
        <source>Only one of %1 and %2 has these entries: %3. Code that lists the data would see different files. Correct the host&apos;s data_root, or leave it out to have the data copied.</source>
        <translation>Diese Einträge gibt es nur in einem von %1 und %2: %3. Code, der die Daten auflistet, sähe verschiedene Dateien. Korrigieren Sie das data_root des Hosts oder lassen Sie es weg, damit die Daten kopiert werden.</translation>
    </message>
    <message>
        <source>These entries of the data have come or gone since the last launch: %1. If your code counts them as classes or samples, stop the run and undo that.</source>
        <translation>Diese Einträge der Daten sind seit dem letzten Start hinzugekommen oder verschwunden: %1. Wenn Ihr Code sie als Klassen oder Beispiele zählt, stoppen Sie den Lauf und machen Sie das rückgängig.</translation>
    </message>
</context>
<context>
    <name>data_hash</name>
    <message>
        <source>Hash %1</source>
        <translation>Hash %1</translation>
    </message>
</context>
<context>
    <name>data_header</name>
    <message>
        <source>%1 is not a file of the format %2, or its header is damaged. Fetch it again, or correct the data set&apos;s format.</source>
        <translation>%1 ist keine Datei im Format %2, oder ihr Header ist beschädigt. Laden Sie sie erneut oder korrigieren Sie format des Datensatzes.</translation>
    </message>
</context>
<context>
    <name>data_mismatch</name>
    <message>
        <source>The samples of %1 and %2 differ in size. Use one data set.</source>
        <translation>Die Samples von %1 und %2 sind unterschiedlich groß. Verwenden Sie nur einen Datensatz.</translation>
    </message>
</context>
<context>
    <name>data_missing</name>
    <message>
        <source>There is no data at %1. Correct the path.</source>
        <translation>Unter %1 liegen keine Daten. Korrigieren Sie den Pfad.</translation>
    </message>
    <message>
        <source>%1 has no training files of the format %2, such as %3. Correct the data set&apos;s root or format.</source>
        <translation>%1 enthält keine Trainingsdateien im Format %2, etwa %3. Korrigieren Sie root oder format des Datensatzes.</translation>
    </message>
    <message>
        <source>Cannot open the data folder %1: %2. Name the folder with the files.</source>
        <translation>Der Datenordner %1 kann nicht geöffnet werden: %2. Geben Sie den Ordner mit den Dateien an.</translation>
    </message>
    <message>
        <source>%1 has no tensors for training. Name them inputs and labels, or x and y.</source>
        <translation>%1 enthält keine Tensoren für das Training. Nennen Sie sie inputs und labels oder x und y.</translation>
    </message>
    <message>
        <source>There is no data at %1. Correct the data set&apos;s root, or the host&apos;s data_root.</source>
        <translation>Unter %1 liegen keine Daten. Korrigieren Sie root des Datensatzes oder data_root des Hosts.</translation>
    </message>
    <message>
        <source>The records are only on the hosts. To preview them, set workload.dataset.root to a copy on this machine.</source>
        <translation>Die Einträge liegen nur auf den Hosts. Setzen Sie für eine Vorschau workload.dataset.root auf eine Kopie auf diesem Rechner.</translation>
    </message>
</context>
<context>
    <name>data_not_finite</name>
    <message>
        <source>%1 holds %2. Correct or remove it.</source>
        <translation>%1 enthält %2. Korrigieren oder entfernen Sie den Wert.</translation>
    </message>
</context>
<context>
    <name>data_note</name>
    <message>
        <source>The model learns to tell %1 classes apart: %2.</source>
        <translation>Das Modell lernt, %1 Klassen zu unterscheiden: %2.</translation>
    </message>
    <message>
        <source>Test files are not read: %1.</source>
        <translation>Testdateien werden nicht gelesen: %1.</translation>
    </message>
    <message>
        <source>The chat template writes an answer differently once another turn follows. So %1 of %2 records are each trained as several samples, in which every answer follows its own prompt.</source>
        <translation>Das Chat-Template schreibt eine Antwort anders, sobald ein weiterer Beitrag folgt. Daher werden %1 von %2 Einträgen jeweils als mehrere Samples trainiert, in denen jede Antwort auf ihren eigenen Prompt folgt.</translation>
    </message>
    <message>
        <source>Each prompt and its completion are joined as they are, without the model&apos;s chat template. To train them as a chat, name the columns instruction and output.</source>
        <translation>Jeder Prompt und seine Completion werden unverändert aneinandergefügt, ohne das Chat-Template des Modells. Um sie als Chat zu trainieren, nennen Sie die Spalten instruction und output.</translation>
    </message>
    <message>
        <source>Of %1 records, %2 are trained on, and %3 are held out for validation.</source>
        <translation>Von %1 Einträgen dienen %2 dem Training, und %3 werden zur Validierung zurückgehalten.</translation>
    </message>
    <message>
        <source>No record was cut short: all fit into %1 tokens.</source>
        <translation>Kein Eintrag wurde gekürzt: Alle passen in %1 Tokens.</translation>
    </message>
    <message>
        <source>Of %1 records, %2 are trained on. There are too few different ones to hold any out for validation.</source>
        <translation>Von %1 Einträgen dienen %2 dem Training. Es gibt zu wenige verschiedene, um welche zur Validierung zurückzuhalten.</translation>
    </message>
    <message>
        <source>%1 lacks these weights, so they start at random and are trained: %2.</source>
        <translation>In %1 fehlen diese Gewichte, daher werden sie zufällig initialisiert und trainiert: %2.</translation>
    </message>
    <message>
        <source>Of %1 records, %2 are trained on. The %3 in %4 are for validation.</source>
        <translation>Von %1 Einträgen dienen %2 dem Training. Die %3 aus %4 dienen der Validierung.</translation>
    </message>
    <message>
        <source>Each step trains %1 batches of batch_sampler(). The run counts each batch as one sample.</source>
        <translation>Jeder Schritt trainiert auf %1 Batches von batch_sampler(). Jeder Batch zählt als ein Sample.</translation>
    </message>
    <message>
        <source>The records have the format %1, which doesn&apos;t use these columns: %2.</source>
        <translation>Die Einträge haben das Format %1, das diese Spalten nicht verwendet: %2.</translation>
    </message>
    <message>
        <source>%1 of %2 records were cut short at %3 tokens, by max_length or the model. The first is %4.</source>
        <translation>%1 von %2 Einträgen wurden durch max_length oder das Modell nach %3 Tokens abgeschnitten. Der erste ist %4.</translation>
    </message>
    <message>
        <source>The training data is iterable, so training.shuffle has no effect. Shuffle in dataset(), if at all.</source>
        <translation>Die Trainingsdaten sind iterierbar, daher hat training.shuffle keine Wirkung. Mischen Sie bei Bedarf in dataset().</translation>
    </message>
</context>
<context>
    <name>data_size</name>
    <message>
        <source>%1 has %2 bytes, but its header calls for %3: it ends in sample %4. Fetch it again.</source>
        <translation>%1 hat %2 Bytes, der Header verlangt aber %3: Die Datei endet in Sample %4. Laden Sie sie erneut.</translation>
    </message>
    <message>
        <source>%1 has %2 bytes, but its header calls for %3. Fetch it again.</source>
        <translation>%1 hat %2 Bytes, der Header verlangt aber %3. Laden Sie die Datei erneut.</translation>
    </message>
    <message>
        <source>%1 ends in sample %2: a CIFAR record has %3 bytes. Fetch it again.</source>
        <translation>%1 endet in Sample %2: Ein CIFAR-Eintrag hat %3 Bytes. Laden Sie die Datei erneut.</translation>
    </message>
</context>
<context>
    <name>data_type</name>
    <message>
        <source>%1 holds values of the type %2. Save them as integers or floats.</source>
        <translation>%1 enthält Werte vom Typ %2. Speichern Sie sie als Ganz- oder Gleitkommazahlen.</translation>
    </message>
</context>
<context>
    <name>data_unpaired</name>
    <message>
        <source>In %1, %2 has no partner. One name needs the word images, inputs or x, and another labels, targets or y.</source>
        <translation>In %1 fehlt das Gegenstück zu %2. Ein Name muss das Wort images, inputs oder x enthalten, ein anderer labels, targets oder y.</translation>
    </message>
</context>
<context>
    <name>deadlock</name>
    <message>
        <source>The plan would hang at operation %2 of member %1.</source>
        <translation>Der Plan würde bei Operation %2 von Mitglied %1 hängen bleiben.</translation>
    </message>
</context>
<context>
    <name>decimal_comma</name>
    <message>
        <source>&apos;%1&apos; has a comma. Write it with a decimal point: %2.</source>
        <translation>„%1“ enthält ein Komma. Schreiben Sie die Zahl mit Dezimalpunkt: %2.</translation>
    </message>
    <message>
        <source>&apos;%1&apos; has a comma, which could be a decimal comma or separate thousands. Write %2 or %3, whichever you mean.</source>
        <translation>„%1“ enthält ein Komma, das ein Dezimalkomma oder ein Tausendertrennzeichen sein kann. Schreiben Sie %2 oder %3, je nachdem, was Sie meinen.</translation>
    </message>
</context>
<context>
    <name>device_assert</name>
    <message>
        <source>A kernel&apos;s assertion failed on the GPU. Most often a label or a token ID is out of range. The rank&apos;s log names the kernel. To find the line, set CUDA_LAUNCH_BLOCKING to 1 in workload.runtime.env.</source>
        <translation>Auf der GPU ist die Assertion eines Kernels fehlgeschlagen. Meist liegt ein Label oder eine Token-ID außerhalb des Bereichs. Das Protokoll des Rangs nennt den Kernel. Um die Zeile zu finden, setzen Sie CUDA_LAUNCH_BLOCKING in workload.runtime.env auf 1.</translation>
    </message>
</context>
<context>
    <name>device_busy</name>
    <message>
        <source>%1 is in use by another run. Stop that run, or choose another device.</source>
        <translation>%1 wird von einem anderen Lauf verwendet. Stoppen Sie diesen Lauf oder wählen Sie ein anderes Gerät.</translation>
    </message>
</context>
<context>
    <name>device_failed</name>
    <message>
        <source>Its GPU failed: %1</source>
        <translation>Seine GPU ist ausgefallen: %1</translation>
    </message>
</context>
<context>
    <name>device_unclear</name>
    <message>
        <source>&apos;%1&apos; could be rank %2 or rank %3. Give the rank&apos;s number, or host/device with devices that differ, as cpu:0 does.</source>
        <translation>„%1“ kann Rang %2 oder Rang %3 sein. Geben Sie die Nummer des Rangs an oder Host/Gerät mit unterscheidbaren Geräten wie cpu:0.</translation>
    </message>
</context>
<context>
    <name>diagnosis</name>
    <message>
        <source>%1 %2</source>
        <translation>%1 %2</translation>
    </message>
</context>
<context>
    <name>disk_free</name>
    <message>
        <source>%1 free in %2</source>
        <translation>%1 frei in %2</translation>
    </message>
</context>
<context>
    <name>disk_full</name>
    <message>
        <source>It needs %1 MB more in %2, where %3 MB are free. See &apos;paceline files&apos;, or set the host&apos;s workdir.</source>
        <translation>Er braucht weitere %1 MB in %2, wo %3 MB frei sind. Siehe &apos;paceline files&apos;, oder setzen Sie workdir des Hosts.</translation>
    </message>
    <message>
        <source>What the last attempt wrote in %1 is copied before the next can overwrite it. That needs %2 MB, and %3 MB are free. Free some space, or move away the files that the run no longer needs.</source>
        <translation>Was der letzte Versuch in %1 geschrieben hat, wird kopiert, bevor der nächste es überschreiben kann. Dafür sind %2 MB nötig, und %3 MB sind frei. Schaffen Sie Platz, oder verschieben Sie die Dateien, die der Lauf nicht mehr braucht.</translation>
    </message>
</context>
<context>
    <name>disk_low</name>
    <message>
        <source>Only %1 are free in %2, and the run may need %3. See &apos;paceline files&apos;, or set the host&apos;s workdir.</source>
        <translation>In %2 sind nur %1 frei, der Lauf braucht aber womöglich %3. Siehe &apos;paceline files&apos;, oder setzen Sie workdir des Hosts.</translation>
    </message>
</context>
<context>
    <name>dotted_key</name>
    <message>
        <source>In a file, write each part of this key as a level of its own.</source>
        <translation>Schreiben Sie in einer Datei jeden Teil dieses Schlüssels als eigene Ebene.</translation>
    </message>
</context>
<context>
    <name>downloading_model</name>
    <message>
        <source>Downloading %1, %2: %3%</source>
        <translation>%1 wird heruntergeladen, %2: %3 %</translation>
    </message>
</context>
<context>
    <name>drift</name>
    <message>
        <source>The ranks&apos; weights have differed since step %1 and are now %2 apart, so they train different models.</source>
        <translation>Die Gewichte der Ränge weichen seit Schritt %1 voneinander ab, inzwischen um %2; die Ränge trainieren also verschiedene Modelle.</translation>
    </message>
    <message>
        <source>The replicas drift %1 apart in each round, and rank %4 drifts furthest. The threshold is %2, and the number of local steps is %3.</source>
        <translation>Die Replikate driften in jeder Runde um %1 auseinander, Rang %4 am weitesten. Die Schwelle liegt bei %2, die Zahl der lokalen Schritte bei %3.</translation>
    </message>
    <message>
        <source>The replicas drift %1 apart in each round. The threshold is %2, and the number of local steps is %3.</source>
        <translation>Die Replikate driften in jeder Runde um %1 auseinander. Die Schwelle liegt bei %2, die Zahl der lokalen Schritte bei %3.</translation>
    </message>
    <message>
        <source>To let the divergence guard reduce the local steps, set %1 to %2.</source>
        <translation>Damit der Divergenzwächter die lokalen Schritte verringern kann, setzen Sie %1 auf %2.</translation>
    </message>
    <message>
        <source>The local steps can&apos;t be reduced any further, so lower %1 to %2.</source>
        <translation>Die lokalen Schritte lassen sich nicht weiter verringern; senken Sie daher %1 auf %2.</translation>
    </message>
</context>
<context>
    <name>duplicate_key</name>
    <message>
        <source>Duplicate key: it is also given on line %1. Keep one of the two.</source>
        <translation>Doppelter Schlüssel: Er steht auch in Zeile %1. Behalten Sie einen der beiden.</translation>
    </message>
    <message>
        <source>%1 and %2 are the same key in a Python dict. Keep one of the two, or put one in quotes.</source>
        <translation>%1 und %2 sind in einem Python-dict derselbe Schlüssel. Behalten Sie einen der beiden oder setzen Sie einen in Anführungszeichen.</translation>
    </message>
</context>
<context>
    <name>embedding_first</name>
    <message>
        <source>embedding takes the data&apos;s token numbers. Make it the first layer.</source>
        <translation>embedding erwartet die Token-Nummern der Daten. Machen Sie es zur ersten Schicht.</translation>
    </message>
</context>
<context>
    <name>ended</name>
    <message>
        <source>Taken out of the queue at step %1</source>
        <translation>Bei Schritt %1 aus der Warteschlange genommen</translation>
    </message>
    <message>
        <source>Finished at step %1</source>
        <translation>Bei Schritt %1 abgeschlossen</translation>
    </message>
    <message>
        <source>Stopped at step %1</source>
        <translation>Bei Schritt %1 gestoppt</translation>
    </message>
    <message>
        <source>Failed at step %1</source>
        <translation>Bei Schritt %1 gescheitert</translation>
    </message>
</context>
<context>
    <name>ends_differ</name>
    <message>
        <source>loss() gave the model another input on the last stage than on the first. Draw random numbers with torch, random or numpy.random on the CPU, and change the workload&apos;s state before it calls the model.</source>
        <translation>loss() gab dem Modell auf der letzten Stufe eine andere Eingabe als auf der ersten. Ziehen Sie Zufallszahlen mit torch, random oder numpy.random auf der CPU und ändern Sie den Zustand des Workloads, bevor er das Modell aufruft.</translation>
    </message>
    <message>
        <source>%1 is frozen on one stage and not on another. Only the last stage runs the code after the model&apos;s call, so change the workload&apos;s state before it, or use paceline.current_step().</source>
        <translation>%1 ist auf einer Stufe eingefroren und auf einer anderen nicht. Nur die letzte Stufe führt den Code nach dem Aufruf des Modells aus. Ändern Sie den Zustand des Workloads daher vorher, oder verwenden Sie paceline.current_step().</translation>
    </message>
</context>
<context>
    <name>engine_error</name>
    <message>
        <source>The engine failed: %1</source>
        <translation>Fehler in der Engine: %1</translation>
    </message>
</context>
<context>
    <name>enlisted</name>
    <message>
        <source>Starting the ranks of %1</source>
        <translation>Die Ränge von %1 werden gestartet</translation>
    </message>
</context>
<context>
    <name>entry_in_use</name>
    <message>
        <source>%1 is in use. Stop its run first.</source>
        <translation>%1 wird verwendet. Stoppen Sie zuerst den zugehörigen Lauf.</translation>
    </message>
</context>
<context>
    <name>evaluated</name>
    <message>
        <source>Validation at step %1: %2</source>
        <translation>Validierung bei Schritt %1: %2</translation>
    </message>
</context>
<context>
    <name>export_cancelled</name>
    <message>
        <source>The export was cancelled. %1 is as it was.</source>
        <translation>Der Export wurde abgebrochen. %1 ist unverändert.</translation>
    </message>
</context>
<context>
    <name>exported</name>
    <message>
        <source>Wrote the weights of step %1 to %2, in the format %3</source>
        <translation>Die Gewichte von Schritt %1 wurden im Format %3 nach %2 geschrieben</translation>
    </message>
    <message>
        <source>The run has reached step %1, but has no good checkpoint from then.</source>
        <translation>Der Lauf hat Schritt %1 erreicht, hat davon aber keinen intakten Checkpoint.</translation>
    </message>
    <message>
        <source>%1 also holds other event files, which TensorBoard will mix with these. Give each run a folder of its own.</source>
        <translation>%1 enthält auch andere Event-Dateien, die TensorBoard mit diesen vermischen wird. Geben Sie jedem Lauf einen eigenen Ordner.</translation>
    </message>
    <message>
        <source>The trace has no spans: the run has taken no step yet, or ddp.timeline is off.</source>
        <translation>Der Trace enthält keine Zeitspannen: Der Lauf hat noch keinen Schritt ausgeführt, oder ddp.timeline ist aus.</translation>
    </message>
    <message>
        <source>Wrote %1</source>
        <translation>%1 wurde geschrieben</translation>
    </message>
    <message>
        <source>The run was resumed from a checkpoint before step %1. For the weights of that step, add --checkpoint %1.</source>
        <translation>Der Lauf wurde ab einem Checkpoint vor Schritt %1 fortgesetzt. Für die Gewichte dieses Schritts fügen Sie --checkpoint %1 hinzu.</translation>
    </message>
    <message>
        <source>Wrote what the workload exports of step %1 to %2</source>
        <translation>Was der Workload von Schritt %1 exportiert, wurde nach %2 geschrieben</translation>
    </message>
    <message>
        <source>Wrote the adapter of step %1 to %2. Open it with PeftModel.from_pretrained.</source>
        <translation>Der Adapter von Schritt %1 wurde nach %2 geschrieben. Öffnen Sie ihn mit PeftModel.from_pretrained.</translation>
    </message>
    <message>
        <source>Wrote the model of step %1 and its tokeniser to %2. Open them with from_pretrained.</source>
        <translation>Das Modell von Schritt %1 und sein Tokenizer wurden nach %2 geschrieben. Öffnen Sie beide mit from_pretrained.</translation>
    </message>
</context>
<context>
    <name>exported_with_project</name>
    <message>
        <source>The run&apos;s copy of the code has no export(), so your project&apos;s present code was used.</source>
        <translation>Die Codekopie des Laufs hat kein export(), daher wurde der aktuelle Code Ihres Projekts verwendet.</translation>
    </message>
</context>
<context>
    <name>exporting</name>
    <message>
        <source>Building the model, and exporting it</source>
        <translation>Das Modell wird aufgebaut und exportiert</translation>
    </message>
</context>
<context>
    <name>extra_state</name>
    <message>
        <source>%1 is no tensor. Checkpoints keep it, but exported weights don&apos;t: load those with strict=False.</source>
        <translation>%1 ist kein Tensor. Checkpoints enthalten es, exportierte Gewichte nicht: Laden Sie diese mit strict=False.</translation>
    </message>
</context>
<context>
    <name>faster_way</name>
    <message>
        <source>%1 would be %2 times as fast as these settings: set ddp.mode to solo-%3.</source>
        <translation>%1 wäre %2-mal so schnell wie diese Einstellungen: Setzen Sie ddp.mode auf solo-%3.</translation>
    </message>
    <message>
        <source>%1 would be %2 times as fast as these settings: set ddp.policy to sync, and ddp.progressive to true.</source>
        <translation>%1 wäre %2-mal so schnell wie diese Einstellungen: Setzen Sie ddp.policy auf sync und ddp.progressive auf true.</translation>
    </message>
    <message>
        <source>%1 would be %2 times as fast as these settings: set ddp.policy to %4.</source>
        <translation>%1 wäre %2-mal so schnell wie diese Einstellungen: Setzen Sie ddp.policy auf %4.</translation>
    </message>
</context>
<context>
    <name>fetching_export</name>
    <message>
        <source>Fetching %1: %2%</source>
        <translation>%1 werden geholt: %2 %</translation>
    </message>
</context>
<context>
    <name>file_error</name>
    <message>
        <source>Cannot use %1: %2. Check the path, its permissions and the free space.</source>
        <translation>%1 kann nicht verwendet werden: %2. Prüfen Sie den Pfad, seine Rechte und den freien Platz.</translation>
    </message>
</context>
<context>
    <name>file_exists</name>
    <message>
        <source>%1 is there already. Choose another name.</source>
        <translation>%1 gibt es bereits. Wählen Sie einen anderen Namen.</translation>
    </message>
    <message>
        <source>%1 exists, and is left as it is. Choose another name.</source>
        <translation>%1 gibt es bereits; die Datei bleibt unverändert. Wählen Sie einen anderen Namen.</translation>
    </message>
</context>
<context>
    <name>files_left_out</name>
    <message>
        <source>Left out of the run&apos;s copy of the project: %1</source>
        <translation>Nicht in der Projektkopie des Laufs: %1</translation>
    </message>
</context>
<context>
    <name>finished_early</name>
    <message>
        <source>The workload ends the run at step %1: %2</source>
        <translation>Der Workload beendet den Lauf bei Schritt %1: %2</translation>
    </message>
    <message>
        <source>The workload ends the run at step %1</source>
        <translation>Der Workload beendet den Lauf bei Schritt %1</translation>
    </message>
    <message>
        <source>The run stops early at step %1. Validations without an improvement: %2</source>
        <translation>Der Lauf stoppt vorzeitig bei Schritt %1. Validierungen ohne Verbesserung: %2</translation>
    </message>
</context>
<context>
    <name>forecast</name>
    <message>
        <source>%2 (%1) alone</source>
        <translation>%2 (%1) allein</translation>
    </message>
    <message>
        <source>sync</source>
        <translation>sync</translation>
    </message>
    <message>
        <source>sync, progressive</source>
        <translation>sync, progressive</translation>
    </message>
    <message>
        <source>cadence</source>
        <translation>cadence</translation>
    </message>
    <message>
        <source>async</source>
        <translation>async</translation>
    </message>
    <message>
        <source>model-parallel</source>
        <translation>modellparallel</translation>
    </message>
</context>
<context>
    <name>forwarded</name>
    <message>
        <source>%1 and %2 reach each other through %3</source>
        <translation>%1 und %2 erreichen einander über %3</translation>
    </message>
</context>
<context>
    <name>from_artifact</name>
    <message>
        <source>There is no good checkpoint of step %1, so the run goes on from its published weights, in %2. The optimiser starts afresh.</source>
        <translation>Von Schritt %1 gibt es keinen intakten Checkpoint, daher geht der Lauf von seinen veröffentlichten Gewichten in %2 aus. Der Optimierer beginnt von vorn.</translation>
    </message>
</context>
<context>
    <name>frozen_differs</name>
    <message>
        <source>The frozen weight %1 is not the one that %2 was trained with, and that file doesn&apos;t store it. Put the pretrained model back as it was.</source>
        <translation>Das eingefrorene Gewicht %1 ist nicht das, mit dem %2 trainiert wurde, und diese Datei speichert es nicht. Stellen Sie das vortrainierte Modell wieder so her, wie es war.</translation>
    </message>
    <message>
        <source>The frozen weight %1 is not the one that the run trained with, and the run doesn&apos;t store it. Put the pretrained model back as it was.</source>
        <translation>Das eingefrorene Gewicht %1 ist nicht das, mit dem der Lauf trainiert hat, und der Lauf speichert es nicht. Stellen Sie das vortrainierte Modell wieder so her, wie es war.</translation>
    </message>
</context>
<context>
    <name>frozen_left_out</name>
    <message>
        <source>The file lacks the frozen weights, which the run doesn&apos;t store. Build the model, and load the file with strict=False.</source>
        <translation>Der Datei fehlen die eingefrorenen Gewichte, da der Lauf sie nicht speichert. Bauen Sie das Modell auf und laden Sie die Datei mit strict=False.</translation>
    </message>
</context>
<context>
    <name>frozen_missing</name>
    <message>
        <source>%1 has the run&apos;s frozen weights, and is damaged or missing. Put it back.</source>
        <translation>%1 enthält die eingefrorenen Gewichte des Laufs und ist beschädigt oder fehlt. Stellen Sie die Datei wieder her.</translation>
    </message>
</context>
<context>
    <name>gpu_busy</name>
    <message>
        <source>cuda:%1, %2, is in use by %4. Sharing it slows both, and may run out of memory.</source>
        <translation>cuda:%1, %2, wird von %4 verwendet. Die gemeinsame Nutzung bremst beide, und der Speicher kann ausgehen.</translation>
    </message>
    <message>
        <source>cuda:%1, %2, is in use by %4, and is left alone</source>
        <translation>cuda:%1, %2, wird von %4 verwendet und daher ausgelassen</translation>
    </message>
    <message>
        <source>All GPUs are in use, cuda:0 by %1. Try again when one is free.</source>
        <translation>Alle GPUs sind belegt, cuda:0 durch %1. Versuchen Sie es erneut, wenn eine frei ist.</translation>
    </message>
    <message>
        <source>cuda:%1, %2, is in use by %3, so the run leaves it out. To share it, name it in the host&apos;s devices.</source>
        <translation>cuda:%1, %2, ist durch %3 belegt, daher lässt der Lauf sie aus. Um sie zu teilen, nennen Sie sie in devices des Hosts.</translation>
    </message>
    <message>
        <source>another program</source>
        <translation>ein anderes Programm</translation>
    </message>
    <message>
        <source>%1</source>
        <translation>%1</translation>
    </message>
</context>
<context>
    <name>gpu_free</name>
    <message>
        <source>cuda:%1, %2, is free</source>
        <translation>cuda:%1, %2, ist frei</translation>
    </message>
    <message>
        <source>cuda:%1, %2, is free, apart from light use by %4</source>
        <translation>cuda:%1, %2, ist frei, bis auf geringe Nutzung durch %4</translation>
    </message>
</context>
<context>
    <name>gpu_memory</name>
    <message>
        <source>The run takes %2 of the %3 that are free on %1. A larger batch or longer samples may not fit. Set the host&apos;s max_batch_size.</source>
        <translation>Der Lauf belegt %2 der %3, die auf %1 frei sind. Ein größerer Batch oder längere Beispiele passen vielleicht nicht. Setzen Sie max_batch_size des Hosts.</translation>
    </message>
    <message>
        <source>The run takes %2 of the %3 that are free on %1</source>
        <translation>Der Lauf belegt %2 der %3, die auf %1 frei sind</translation>
    </message>
</context>
<context>
    <name>gpu_shared</name>
    <message>
        <source>cuda:%1, %2, is also used by %3. That leaves the run less of its memory and time.</source>
        <translation>cuda:%1, %2, wird auch durch %3 genutzt. Dem Lauf bleibt dadurch weniger Speicher und Rechenzeit.</translation>
    </message>
</context>
<context>
    <name>gpu_twice</name>
    <message>
        <source>%1 is named twice, but NCCL ranks cannot share a GPU. Name it once, or set ddp.backend to cpu.</source>
        <translation>%1 ist doppelt genannt, aber NCCL-Ränge können sich keine GPU teilen. Nennen Sie sie nur einmal oder setzen Sie ddp.backend auf cpu.</translation>
    </message>
    <message>
        <source>Two hosts name the same GPU, but NCCL ranks cannot share one. Name it once.</source>
        <translation>Zwei Hosts nennen dieselbe GPU, aber NCCL-Ränge können sich keine teilen. Nennen Sie sie nur einmal.</translation>
    </message>
</context>
<context>
    <name>gpu_unsupported</name>
    <message>
        <source>This PyTorch cannot use cuda:%1, %2: %3. Install a build that supports this GPU and its driver, or leave the device out.</source>
        <translation>Dieses PyTorch kann cuda:%1, %2, nicht verwenden: %3. Installieren Sie einen Build, der diese GPU und ihren Treiber unterstützt, oder lassen Sie das Gerät weg.</translation>
    </message>
    <message>
        <source>This PyTorch cannot use cuda:%1, %2: %3. The run doesn&apos;t need it.</source>
        <translation>Dieses PyTorch kann cuda:%1, %2, nicht verwenden: %3. Der Lauf braucht diese GPU nicht.</translation>
    </message>
    <message>
        <source>The PyTorch of %1 is not built for the host&apos;s GPUs.</source>
        <translation>Das PyTorch von %1 ist nicht für die GPUs des Hosts gebaut.</translation>
    </message>
    <message>
        <source>No build of PyTorch suits driver %1 with GPUs of compute capability %2. CUDA 12 needs driver 525 and capability 5.0, and CUDA 13 needs driver 580 and capability 7.5. Update the driver, or choose the GPUs with CUDA_VISIBLE_DEVICES. If that is empty, the CPU build is installed.</source>
        <translation>Kein PyTorch-Build passt zu Treiber %1 mit GPUs der Compute Capability %2. CUDA 12 braucht Treiber 525 und Capability 5.0, CUDA 13 braucht Treiber 580 und Capability 7.5. Aktualisieren Sie den Treiber, oder wählen Sie die GPUs mit CUDA_VISIBLE_DEVICES. Ist das leer, wird der CPU-Build installiert.</translation>
    </message>
    <message>
        <source>This PyTorch doesn&apos;t support the GPU or its driver: %1. Set the host&apos;s python to a build that does; &apos;paceline runtime install&apos; makes one.</source>
        <translation>Dieses PyTorch unterstützt die GPU oder ihren Treiber nicht: %1. Setzen Sie python des Hosts auf einen passenden Build; &apos;paceline runtime install&apos; erstellt einen.</translation>
    </message>
</context>
<context>
    <name>gpus_hidden</name>
    <message>
        <source>CUDA_VISIBLE_DEVICES is %1, which names none of its GPUs, so it trains on the CPU.</source>
        <translation>CUDA_VISIBLE_DEVICES ist %1 und nennt keine seiner GPUs, daher trainiert er auf der CPU.</translation>
    </message>
</context>
<context>
    <name>gradient_late</name>
    <message>
        <source>%1 got a second gradient after its first had been sent. Reach shared parameters the same way in every step, or checkpoint activations with use_reentrant=False.</source>
        <translation>%1 erhielt einen zweiten Gradienten, nachdem der erste gesendet war. Verwenden Sie gemeinsame Parameter in jedem Schritt auf dieselbe Weise oder nutzen Sie Activation Checkpointing mit use_reentrant=False.</translation>
    </message>
</context>
<context>
    <name>gzip_damaged</name>
    <message>
        <source>%1 cannot be unpacked: %2. Fetch it again.</source>
        <translation>%1 kann nicht entpackt werden: %2. Laden Sie die Datei erneut.</translation>
    </message>
</context>
<context>
    <name>hang</name>
    <message>
        <source>The script took no step in the last %1 before it ended, after step %2.</source>
        <translation>Das Skript hat nach Schritt %2 bis zu seinem Ende %1 lang keinen Schritt mehr gemacht.</translation>
    </message>
    <message>
        <source>The script has taken no step for %1, since step %2.</source>
        <translation>Das Skript hat nach Schritt %2 seit %1 keinen Schritt mehr gemacht.</translation>
    </message>
    <message>
        <source>Rank %1 on %2 has made no progress for %3, in its %4 phase after step %5.</source>
        <translation>Rang %1 auf %2 kommt seit %3 nicht voran (Phase: %4, nach Schritt %5).</translation>
    </message>
    <message>
        <source>All ranks have been in one collective for %1, after step %2.</source>
        <translation>Alle Ränge stecken nach Schritt %2 seit %1 in derselben kollektiven Operation.</translation>
    </message>
    <message>
        <source>Rank %1 on %2 made no progress for %3 or more, in its %4 phase after step %5.</source>
        <translation>Rang %1 auf %2 kam mindestens %3 lang nicht voran (Phase: %4, nach Schritt %5).</translation>
    </message>
    <message>
        <source>Run &apos;paceline logs %3 --rank %4&apos; to see where the rank got stuck. If that work is meant to take so long, raise %1.</source>
        <translation>Mit &apos;paceline logs %3 --rank %4&apos; sehen Sie, wo der Rang hängen blieb. Falls diese Arbeit so lange dauern soll, erhöhen Sie %1.</translation>
    </message>
    <message>
        <source>Check whether %3 is swapping or cut off, or whether the rank&apos;s process is suspended. The timeout is set by %1.</source>
        <translation>Prüfen Sie, ob %3 swappt oder vom Netz getrennt ist oder ob der Prozess des Rangs angehalten wurde. Das Zeitlimit legt %1 fest.</translation>
    </message>
    <message>
        <source>Check whether the rank&apos;s process is suspended, or whether %3 is swapping. The timeout is set by %1.</source>
        <translation>Prüfen Sie, ob der Prozess des Rangs angehalten wurde oder ob %3 swappt. Das Zeitlimit legt %1 fest.</translation>
    </message>
    <message>
        <source>Rank %1 on %2 has sent no heartbeat for %3. The other ranks have been waiting for it since step %5.</source>
        <translation>Rang %1 auf %2 hat seit %3 keinen Heartbeat gesendet. Die anderen Ränge warten seit Schritt %5 auf ihn.</translation>
    </message>
    <message>
        <source>All ranks were stuck in one collective for %3 or more, after step %5.</source>
        <translation>Alle Ränge steckten nach Schritt %5 mindestens %3 lang in derselben kollektiven Operation fest.</translation>
    </message>
    <message>
        <source>If evaluating or saving doesn&apos;t explain this, check that all ranks make the same collective calls, and see &apos;paceline logs %1&apos;.</source>
        <translation>Falls es nicht am Evaluieren oder Speichern liegt, prüfen Sie, ob alle Ränge dieselben kollektiven Operationen aufrufen, und sehen Sie in &apos;paceline logs %1&apos; nach.</translation>
    </message>
    <message>
        <source>If evaluating or saving doesn&apos;t explain this, run &apos;paceline logs %1&apos; to see what the script did last.</source>
        <translation>Falls es nicht am Evaluieren oder Speichern liegt, sehen Sie mit &apos;paceline logs %1&apos; nach, was das Skript zuletzt getan hat.</translation>
    </message>
    <message>
        <source>Rank %1 on %2 sent no heartbeat after step %5. It was declared lost when the run had made no progress for %3.</source>
        <translation>Rang %1 auf %2 sendete nach Schritt %5 keinen Heartbeat mehr. Er wurde für verloren erklärt, nachdem der Lauf %3 lang nicht vorangekommen war.</translation>
    </message>
    <message>
        <source>Rank %1 on %2 hung after step %5. It was declared lost when the run had made no progress for %3.</source>
        <translation>Rang %1 auf %2 blieb nach Schritt %5 hängen. Er wurde für verloren erklärt, nachdem der Lauf %3 lang nicht vorangekommen war.</translation>
    </message>
    <message>
        <source>Rank %1 on %2 hung for %3 in its %4 phase after step %5, and was declared lost.</source>
        <translation>Rang %1 auf %2 hing %3 lang (Phase: %4, nach Schritt %5) und wurde für verloren erklärt.</translation>
    </message>
</context>
<context>
    <name>hashes_differ</name>
    <message>
        <source>It has Python %1, and %2 has %3. They put a set of strings in different orders, so classes that are numbered from a set would differ. Sort such a set, or use Python 3.11 or newer on every host.</source>
        <translation>Er hat Python %1, %2 aber %3. Sie ordnen eine Menge von Zeichenketten verschieden, sodass aus einer Menge nummerierte Klassen voneinander abwichen. Sortieren Sie eine solche Menge oder verwenden Sie auf jedem Host Python 3.11 oder neuer.</translation>
    </message>
</context>
<context>
    <name>hashing_model</name>
    <message>
        <source>Checking the model&apos;s files</source>
        <translation>Die Dateien des Modells werden geprüft</translation>
    </message>
</context>
<context>
    <name>holds_ranks</name>
    <message>
        <source>This machine holds ranks, so the run pauses whenever it sleeps or leaves the network. If it is a laptop, leave it out of the hosts.</source>
        <translation>Auf diesem Rechner laufen Ränge, daher pausiert der Lauf, sobald der Rechner schläft oder das Netzwerk verlässt. Ist es ein Laptop, lassen Sie ihn bei den Hosts weg.</translation>
    </message>
</context>
<context>
    <name>holds_run</name>
    <message>
        <source>%1 holds another run, %2. Delete or move that one first.</source>
        <translation>%1 enthält einen anderen Lauf, %2. Löschen oder verschieben Sie diesen zuerst.</translation>
    </message>
</context>
<context>
    <name>hook_lost</name>
    <message>
        <source>Before the resume, %1 had a gradient hook that is now missing. A checkpoint can&apos;t hold a hook: register it in model(), or again in load_state_dict().</source>
        <translation>Vor dem Fortsetzen hatte %1 einen Gradienten-Hook, der jetzt fehlt. Ein Checkpoint kann keinen Hook enthalten: Registrieren Sie ihn in model() oder erneut in load_state_dict().</translation>
    </message>
</context>
<context>
    <name>hook_runs_twice</name>
    <message>
        <source>loss() leaves a gradient on %1, whose hook would then change it twice. Return the sum of your losses, and call no backward().</source>
        <translation>loss() hinterlässt einen Gradienten auf %1, den dessen Hook dann zweimal ändern würde. Geben Sie die Summe Ihrer Verluste zurück, und rufen Sie kein backward() auf.</translation>
    </message>
</context>
<context>
    <name>host_error</name>
    <message>
        <source>The host refused an operation: %1. Check its paths, permissions and free space.</source>
        <translation>Der Host hat eine Operation verweigert: %1. Prüfen Sie dort Pfade, Rechte und freien Platz.</translation>
    </message>
</context>
<context>
    <name>host_key_changed</name>
    <message>
        <source>A host key on the way to %1 has changed, or is revoked: %3. Someone may be posing as the host. If a change is expected, remove the old key with ssh-keygen -R.</source>
        <translation>Ein Hostschlüssel auf dem Weg zu %1 hat sich geändert oder wurde widerrufen: %3. Möglicherweise gibt sich jemand als der Host aus. Ist die Änderung erwartet, entfernen Sie den alten Schlüssel mit ssh-keygen -R.</translation>
    </message>
    <message>
        <source>The host key of %1 has changed: it is now %2. Someone may be posing as the host. If the change is expected, remove the old key from %3.</source>
        <translation>Der Hostschlüssel von %1 hat sich geändert: Er lautet jetzt %2. Möglicherweise gibt sich jemand als der Host aus. Ist die Änderung erwartet, entfernen Sie den alten Schlüssel aus %3.</translation>
    </message>
</context>
<context>
    <name>host_key_type</name>
    <message>
        <source>%1 offers a host key, %2, of another type than the one in %3. Log in once with ssh to check and add it.</source>
        <translation>%1 bietet einen Hostschlüssel (%2) eines anderen Typs an als den in %3. Melden Sie sich einmal mit ssh an, um ihn zu prüfen und hinzuzufügen.</translation>
    </message>
</context>
<context>
    <name>host_key_unknown</name>
    <message>
        <source>A host key on the way to %1 is unknown, and was not accepted: %2. If it is the right one, accept it where Paceline can ask: on a terminal, or in the window.</source>
        <translation>Ein Hostschlüssel auf dem Weg zu %1 ist unbekannt und wurde nicht akzeptiert: %2. Ist es der richtige, akzeptieren Sie ihn dort, wo Paceline nachfragen kann: im Terminal oder im Fenster.</translation>
    </message>
    <message>
        <source>A host key on the way to %1 is unknown: %2 Log in once with ssh, and accept it.</source>
        <translation>Ein Hostschlüssel auf dem Weg zu %1 ist unbekannt: %2 Melden Sie sich einmal mit ssh an und akzeptieren Sie ihn.</translation>
    </message>
    <message>
        <source>The host key of %1 is unknown: %2. Log in once with ssh, check that it shows this fingerprint, and accept it.</source>
        <translation>Der Hostschlüssel von %1 ist unbekannt: %2. Melden Sie sich einmal mit ssh an, prüfen Sie, ob dieser Fingerabdruck angezeigt wird, und akzeptieren Sie ihn.</translation>
    </message>
</context>
<context>
    <name>host_name_saved</name>
    <message>
        <source>Another saved host is named &apos;%1&apos;. Choose another name.</source>
        <translation>Ein anderer gespeicherter Host heißt bereits „%1“. Wählen Sie einen anderen Namen.</translation>
    </message>
</context>
<context>
    <name>host_name_taken</name>
    <message>
        <source>Two hosts are named &apos;%1&apos;. Give each its own name.</source>
        <translation>Zwei Hosts heißen „%1“. Geben Sie jedem einen eigenen Namen.</translation>
    </message>
</context>
<context>
    <name>host_saved</name>
    <message>
        <source>This host is saved already, as &apos;%1&apos;. Edit that one.</source>
        <translation>Dieser Host ist bereits als „%1“ gespeichert. Bearbeiten Sie diesen Eintrag.</translation>
    </message>
</context>
<context>
    <name>host_silent</name>
    <message>
        <source>Its host has not answered for %1 s, and the other ranks wait for it. Check that it is up, and its network.</source>
        <translation>Sein Host antwortet seit %1 s nicht, und die anderen Ränge warten auf ihn. Prüfen Sie, ob er läuft, und sein Netzwerk.</translation>
    </message>
</context>
<context>
    <name>host_slows</name>
    <message>
        <source>It would slow the run: without it, these settings would do about %1 samples/s. Leave it out, or choose another policy.</source>
        <translation>Er würde den Lauf bremsen: Ohne ihn kämen diese Einstellungen auf etwa %1 Samples/s. Lassen Sie ihn weg oder wählen Sie eine andere Strategie.</translation>
    </message>
</context>
<context>
    <name>hosts_damaged</name>
    <message>
        <source>%1 is not a list of saved hosts, and is left as it is. Correct or remove it.</source>
        <translation>%1 ist keine Liste gespeicherter Hosts und bleibt unverändert. Korrigieren oder entfernen Sie die Datei.</translation>
    </message>
</context>
<context>
    <name>hosts_locked</name>
    <message>
        <source>Cannot lock %1. Check that its folder is writable, and try again.</source>
        <translation>%1 lässt sich nicht sperren. Prüfen Sie, ob der Ordner beschreibbar ist, und versuchen Sie es erneut.</translation>
    </message>
</context>
<context>
    <name>hosts_newer</name>
    <message>
        <source>%1 was written by a newer Paceline, and is left as it is. Upgrade to use its hosts.</source>
        <translation>%1 stammt von einer neueren Paceline-Version und bleibt unverändert. Aktualisieren Sie Paceline, um die Hosts darin zu verwenden.</translation>
    </message>
</context>
<context>
    <name>hub_refused</name>
    <message>
        <source>The Hugging Face Hub doesn&apos;t accept the token for %1. Run &apos;hf auth login&apos; again, or correct HF_TOKEN.</source>
        <translation>Der Hugging Face Hub akzeptiert das Token für %1 nicht. Führen Sie &apos;hf auth login&apos; erneut aus oder korrigieren Sie HF_TOKEN.</translation>
    </message>
    <message>
        <source>The Hugging Face Hub has refused to supply %1: %2.</source>
        <translation>Der Hugging Face Hub hat die Herausgabe von %1 verweigert: %2.</translation>
    </message>
    <message>
        <source>The access token has an invalid character. Run &apos;hf auth login&apos; again, or correct HF_TOKEN.</source>
        <translation>Das Zugriffstoken enthält ein ungültiges Zeichen. Führen Sie &apos;hf auth login&apos; erneut aus oder korrigieren Sie HF_TOKEN.</translation>
    </message>
</context>
<context>
    <name>hub_unreachable</name>
    <message>
        <source>It can&apos;t download the model, and neither can this machine. %1</source>
        <translation>Er kann das Modell nicht herunterladen, und dieser Rechner auch nicht. %1</translation>
    </message>
    <message>
        <source>The Hugging Face Hub is out of reach (%2), and %1 has not been downloaded before. Check the network, HF_ENDPOINT and HF_HUB_OFFLINE, or give a folder with the model.</source>
        <translation>Der Hugging Face Hub ist nicht erreichbar (%2), und %1 wurde bisher nicht heruntergeladen. Prüfen Sie das Netzwerk, HF_ENDPOINT und HF_HUB_OFFLINE oder geben Sie einen Ordner mit dem Modell an.</translation>
    </message>
</context>
<context>
    <name>import</name>
    <message>
        <source>Not carried over: commands.%1. If it is a preset, import it with --preset.</source>
        <translation>Nicht übernommen: commands.%1. Falls es ein Preset ist, importieren Sie es mit --preset.</translation>
    </message>
    <message>
        <source>Not carried over: %1. %2</source>
        <translation>Nicht übernommen: %1. %2</translation>
    </message>
    <message>
        <source>Not carried over: %1: %2. It names a program; give the run file a workload.</source>
        <translation>Nicht übernommen: %1: %2. Das nennt ein Programm; geben Sie in der Laufdatei einen Workload an.</translation>
    </message>
    <message>
        <source>Not carried over: %1: %2</source>
        <translation>Nicht übernommen: %1: %2</translation>
    </message>
    <message>
        <source>Not carried over: %1 of %2</source>
        <translation>Nicht übernommen: %1 von %2</translation>
    </message>
    <message>
        <source>Slots are taken for GPUs. For ranks on the CPU, change the hosts&apos; devices.</source>
        <translation>Slots werden als GPUs gewertet. Für Ränge auf der CPU ändern Sie devices der Hosts.</translation>
    </message>
</context>
<context>
    <name>input_size</name>
    <message>
        <source>%1 is %2, but the input has %3. Correct it, or leave it out to infer it.</source>
        <translation>%1 ist %2, die Eingabe hat aber %3. Korrigieren Sie den Wert oder lassen Sie ihn weg, damit er abgeleitet wird.</translation>
    </message>
</context>
<context>
    <name>inside_data</name>
    <message>
        <source>The run&apos;s own files would become part of the data. Choose a folder outside %1.</source>
        <translation>Die eigenen Dateien des Laufs würden Teil der Daten. Wählen Sie einen Ordner außerhalb von %1.</translation>
    </message>
</context>
<context>
    <name>installing</name>
    <message>
        <source>Installing %1</source>
        <translation>%1 wird installiert</translation>
    </message>
    <message>
        <source>Installing: %1</source>
        <translation>Installation: %1</translation>
    </message>
    <message>
        <source>Going on without micromamba. %1</source>
        <translation>Es geht ohne micromamba weiter. %1</translation>
    </message>
</context>
<context>
    <name>internal_command</name>
    <message>
        <source>Paceline starts this command itself. Use run or resume.</source>
        <translation>Diesen Befehl startet Paceline selbst. Verwenden Sie run oder resume.</translation>
    </message>
</context>
<context>
    <name>internal_error</name>
    <message>
        <source>The schedule&apos;s passes wait for each other.</source>
        <translation>Die Durchläufe des Schedules warten aufeinander.</translation>
    </message>
    <message>
        <source>Paceline failed unexpectedly: %1</source>
        <translation>Unerwarteter Fehler in Paceline: %1</translation>
    </message>
</context>
<context>
    <name>invalid</name>
    <message>
        <source>The run file has problems, so no host was contacted. See &apos;paceline validate&apos;.</source>
        <translation>Die Laufdatei hat Probleme, daher wurde kein Host kontaktiert. Siehe &apos;paceline validate&apos;.</translation>
    </message>
</context>
<context>
    <name>join_shapes</name>
    <message>
        <source>%1 cannot join %2 and %3. Make their sizes agree.</source>
        <translation>%1 kann %2 und %3 nicht zusammenführen. Gleichen Sie ihre Größen an.</translation>
    </message>
</context>
<context>
    <name>kernel_too_large</name>
    <message>
        <source>A %1 kernel does not fit an input of %2. Shrink it or pad.</source>
        <translation>Ein Kernel der Größe %1 passt nicht in eine Eingabe der Größe %2. Verkleinern Sie ihn oder verwenden Sie Padding.</translation>
    </message>
</context>
<context>
    <name>key_taken</name>
    <message>
        <source>There is an entry &apos;%1&apos; already. Choose another name.</source>
        <translation>Es gibt bereits einen Eintrag „%1“. Wählen Sie einen anderen Namen.</translation>
    </message>
</context>
<context>
    <name>label_range</name>
    <message>
        <source>%1 has the label %2, but the model has outputs only for the classes 0 to %3. Give the last layer an output for each class, and number classes from 0.</source>
        <translation>%1 enthält das Label %2, das Modell hat aber nur Ausgaben für die Klassen 0 bis %3. Geben Sie der letzten Schicht eine Ausgabe pro Klasse und nummerieren Sie die Klassen ab 0.</translation>
    </message>
</context>
<context>
    <name>labels_not_classes</name>
    <message>
        <source>The labels are not whole numbers. Use the mse loss.</source>
        <translation>Die Labels sind keine ganzen Zahlen. Verwenden Sie den Loss mse.</translation>
    </message>
</context>
<context>
    <name>last_host</name>
    <message>
        <source>A run needs at least one device. Tick another first.</source>
        <translation>Ein Lauf braucht mindestens ein Gerät. Wählen Sie zuerst ein anderes aus.</translation>
    </message>
</context>
<context>
    <name>last_step</name>
    <message>
        <source>The data has ended at step %1</source>
        <translation>Die Daten sind bei Schritt %1 zu Ende</translation>
    </message>
    <message>
        <source>The run ends early, at step %1</source>
        <translation>Der Lauf endet vorzeitig bei Schritt %1</translation>
    </message>
</context>
<context>
    <name>late</name>
    <message>
        <source>It has kept the others waiting for over %1 s; its phase is %2. Check its host&apos;s load, or raise ddp.snapshot_timeout if that is as expected.</source>
        <translation>Er lässt die anderen seit über %1 s warten (Phase: %2). Prüfen Sie die Last seines Hosts oder erhöhen Sie ddp.snapshot_timeout, falls das zu erwarten ist.</translation>
    </message>
    <message>
        <source>It has kept the others waiting for over %1 s, and has gone silent; its last phase was %2. Check that its process runs and its host responds.</source>
        <translation>Er lässt die anderen seit über %1 s warten und meldet sich nicht mehr (letzte Phase: %2). Prüfen Sie, ob sein Prozess läuft und sein Host antwortet.</translation>
    </message>
</context>
<context>
    <name>launched</name>
    <message>
        <source>Starting the script&apos;s ranks: %1</source>
        <translation>Die Ränge des Skripts werden gestartet: %1</translation>
    </message>
    <message>
        <source>Starting the ranks: %1 over %2, global batch %3</source>
        <translation>Die Ränge werden gestartet: %1 über %2, globaler Batch %3</translation>
    </message>
</context>
<context>
    <name>layer_input_unknown</name>
    <message>
        <source>No earlier layer is named &apos;%1&apos;. Give the layer you mean that name.</source>
        <translation>Keine frühere Schicht heißt „%1“. Geben Sie der gemeinten Schicht diesen Namen.</translation>
    </message>
</context>
<context>
    <name>layer_join</name>
    <message>
        <source>%1 joins layers once: name two or more in inputs, and don&apos;t repeat it.</source>
        <translation>%1 führt Schichten einmalig zusammen: Nennen Sie in inputs mindestens zwei und wiederholen Sie die Schicht nicht.</translation>
    </message>
</context>
<context>
    <name>layer_name</name>
    <message>
        <source>&apos;%1&apos; cannot name a layer. Use letters, digits and _, with no digit first.</source>
        <translation>„%1“ ist als Schichtname ungültig. Verwenden Sie Buchstaben, Ziffern und _, ohne Ziffer am Anfang.</translation>
    </message>
</context>
<context>
    <name>layer_name_needed</name>
    <message>
        <source>Other layers take &apos;%1&apos; by its name, so it needs one.</source>
        <translation>Andere Schichten verweisen per Name auf „%1“, daher braucht diese Schicht einen Namen.</translation>
    </message>
</context>
<context>
    <name>layer_name_taken</name>
    <message>
        <source>Two layers are named &apos;%1&apos;. Rename one.</source>
        <translation>Zwei Schichten heißen „%1“. Benennen Sie eine um.</translation>
    </message>
</context>
<context>
    <name>layer_one_input</name>
    <message>
        <source>%1 takes one input. Join several with an add or concat layer first.</source>
        <translation>%1 erwartet eine einzige Eingabe. Führen Sie mehrere zuerst mit einer add- oder concat-Schicht zusammen.</translation>
    </message>
</context>
<context>
    <name>layer_option_missing</name>
    <message>
        <source>A %1 layer needs %2.</source>
        <translation>Eine Schicht vom Typ %1 braucht %2.</translation>
    </message>
</context>
<context>
    <name>layer_unused</name>
    <message>
        <source>Nothing takes this layer&apos;s output. Connect or remove it.</source>
        <translation>Die Ausgabe dieser Schicht wird nirgends verwendet. Verbinden oder entfernen Sie die Schicht.</translation>
    </message>
</context>
<context>
    <name>left_alone</name>
    <message>
        <source>It was left without peers and supervisor, so it saved and ended.</source>
        <translation>Er blieb ohne Peers und Supervisor zurück, hat daher gespeichert und sich beendet.</translation>
    </message>
</context>
<context>
    <name>left_out</name>
    <message>
        <source>It cannot be reached, so the run goes on without it until it is back.</source>
        <translation>Er ist nicht erreichbar, daher geht der Lauf ohne ihn weiter, bis er zurück ist.</translation>
    </message>
</context>
<context>
    <name>left_unsaved</name>
    <message>
        <source>It was left without its peers, and could not save without them. Resuming goes on from the last checkpoint.</source>
        <translation>Er blieb ohne die anderen Ranks zurück und konnte ohne sie nicht speichern. Beim Fortsetzen geht es ab dem letzten Checkpoint weiter.</translation>
    </message>
</context>
<context>
    <name>link</name>
    <message>
        <source>Let the script accumulate gradients under no_sync(), or train the model as a Python workload, which can average less often.</source>
        <translation>Lassen Sie das Skript Gradienten unter no_sync() akkumulieren oder trainieren Sie das Modell als Python-Workload, der seltener mitteln kann.</translation>
    </message>
    <message>
        <source>To average less often, set %1 to %2.</source>
        <translation>Um seltener zu mitteln, setzen Sie %1 auf %2.</translation>
    </message>
    <message>
        <source>To send half as much, set %1 to %2.</source>
        <translation>Um nur halb so viel zu senden, setzen Sie %1 auf %2.</translation>
    </message>
    <message>
        <source>Use a faster network, or fewer hosts in %1.</source>
        <translation>Verwenden Sie ein schnelleres Netzwerk oder weniger Hosts in %1.</translation>
    </message>
    <message>
        <source>The run is bound by averaging, which takes %1 of the ranks&apos; time although they are on one host.</source>
        <translation>Der Engpass des Laufs ist die Mittelung: Sie kostet die Ränge %1 ihrer Zeit, obwohl sie auf demselben Host laufen.</translation>
    </message>
    <message>
        <source>Use larger batches, or fewer devices in %1.</source>
        <translation>Verwenden Sie größere Batches oder weniger Geräte in %1.</translation>
    </message>
    <message>
        <source>To overlap the all-reduce with training, set %1 to %2.</source>
        <translation>Damit das All-Reduce parallel zum Training läuft, setzen Sie %1 auf %2.</translation>
    </message>
    <message>
        <source>Use %1 to cut the model where its activations are small.</source>
        <translation>Teilen Sie das Modell mit %1 dort auf, wo seine Aktivierungen klein sind.</translation>
    </message>
    <message>
        <source>Use %1 to cut the model where its activations are small, and keep the ranks that share a layer on one host.</source>
        <translation>Teilen Sie das Modell mit %1 dort auf, wo seine Aktivierungen klein sind, und legen Sie Ränge, die sich eine Schicht teilen, auf denselben Host.</translation>
    </message>
    <message>
        <source>The run is bound by communication: passing activations and gradients between the model&apos;s parts keeps every rank idle for at least %1 of the time.</source>
        <translation>Der Engpass des Laufs ist die Kommunikation: Durch die Übertragung von Aktivierungen und Gradienten zwischen den Modellteilen ist jeder Rang mindestens %1 der Zeit im Leerlauf.</translation>
    </message>
    <message>
        <source>The run is bound by the network: averaging takes %1 of the ranks&apos; time.</source>
        <translation>Der Engpass des Laufs ist das Netzwerk: Die Mittelung kostet die Ränge %1 ihrer Zeit.</translation>
    </message>
    <message>
        <source>The run is bound by the relay on %1, which encrypts its traffic: communication takes %2 of the ranks&apos; time, and the relay is busy for %3.</source>
        <translation>Der Engpass des Laufs ist das Relay auf %1, das seinen Datenverkehr verschlüsselt: Die Kommunikation kostet die Ränge %2 ihrer Zeit, und das Relay ist zu %3 ausgelastet.</translation>
    </message>
    <message>
        <source>%1 Or, if you trust the network between the hosts, set cluster.network to trusted.</source>
        <translation>%1 Oder setzen Sie cluster.network auf trusted, wenn Sie dem Netzwerk zwischen den Hosts vertrauen.</translation>
    </message>
    <message>
        <source>%1 Some of its traffic takes a detour through this machine&apos;s SSH connections, which a firewall that is open between the hosts would save.</source>
        <translation>%1 Ein Teil des Datenverkehrs nimmt den Umweg über die SSH-Verbindungen dieses Rechners. Eine zwischen den Hosts offene Firewall würde ihn ersparen.</translation>
    </message>
</context>
<context>
    <name>link_lost</name>
    <message>
        <source>The host stopped answering. Check the network, and that it is up.</source>
        <translation>Der Host antwortet nicht mehr. Prüfen Sie das Netzwerk und ob er läuft.</translation>
    </message>
    <message>
        <source>Paceline&apos;s agent ended on the host: %1. It needs Python 3.8 or newer, and a workdir that it can write to.</source>
        <translation>Der Paceline-Agent auf dem Host wurde beendet: %1. Er braucht Python 3.8 oder neuer und ein beschreibbares workdir.</translation>
    </message>
    <message>
        <source>The connection was lost. Its ranks go on, and Paceline keeps trying to reach them. %1</source>
        <translation>Die Verbindung ist abgebrochen. Seine Ränge laufen weiter, und Paceline versucht weiterhin, sie zu erreichen. %1</translation>
    </message>
</context>
<context>
    <name>little_split</name>
    <message>
        <source>Only %1 of %2 parameters are split; each rank has a copy of the rest. Use stages, or linear layers whose sizes are multiples of tp_size.</source>
        <translation>Nur %1 von %2 Parametern werden gesplittet; vom Rest hat jeder Rang eine Kopie. Verwenden Sie Stufen oder lineare Schichten, deren Größen Vielfache von tp_size sind.</translation>
    </message>
</context>
<context>
    <name>loader_lost</name>
    <message>
        <source>A loader process ended, perhaps for lack of memory. See the rank&apos;s log, or lower training.loader_workers.</source>
        <translation>Ein Loader-Prozess wurde beendet, vielleicht wegen Speichermangels. Sehen Sie ins Log des Rangs oder senken Sie training.loader_workers.</translation>
    </message>
</context>
<context>
    <name>located</name>
    <message>
        <source>Rank %1 on %2: %3</source>
        <translation>Rang %1 auf %2: %3</translation>
    </message>
    <message>
        <source>Host %1: %2</source>
        <translation>Host %1: %2</translation>
    </message>
    <message>
        <source>Rank %1: %2</source>
        <translation>Rang %1: %2</translation>
    </message>
</context>
<context>
    <name>logged_in</name>
    <message>
        <source>Logged in to %3: %1, %2 of memory</source>
        <translation>Bei %3 angemeldet: %1, %2 Speicher</translation>
    </message>
    <message>
        <source>This machine: %1, %2 of memory</source>
        <translation>Dieser Rechner: %1, %2 Speicher</translation>
    </message>
</context>
<context>
    <name>login_refused</name>
    <message>
        <source>%1 got no answer to &quot;%2&quot;. To be asked, launch from a terminal or the window; or add your key there with ssh-copy-id.</source>
        <translation>%1 erhielt keine Antwort auf „%2“. Um gefragt zu werden, starten Sie im Terminal oder im Fenster; oder hinterlegen Sie dort Ihren Schlüssel mit ssh-copy-id.</translation>
    </message>
    <message>
        <source>The login to %1 was refused: %2 Check the password, add your key there with ssh-copy-id, or load it with ssh-add.</source>
        <translation>Die Anmeldung bei %1 wurde abgelehnt: %2 Prüfen Sie das Passwort, hinterlegen Sie dort Ihren Schlüssel mit ssh-copy-id oder laden Sie ihn mit ssh-add.</translation>
    </message>
    <message>
        <source>%1 refused the login as %2 (keys tried: [%3]). Add your key there with ssh-copy-id, and load one that has a passphrase with ssh-add.</source>
        <translation>%1 hat die Anmeldung als %2 abgelehnt (versuchte Schlüssel: [%3]). Hinterlegen Sie dort Ihren Schlüssel mit ssh-copy-id; einen Schlüssel mit Passphrase laden Sie mit ssh-add.</translation>
    </message>
</context>
<context>
    <name>manifest_mismatch</name>
    <message>
        <source>The %1 files of %2 have the hash %3, not the one in workload.dataset.manifest_hash. Restore the data, or change the hash.</source>
        <translation>Die %1 Dateien von %2 haben den Hash %3, nicht den aus workload.dataset.manifest_hash. Stellen Sie die Daten wieder her oder ändern Sie den Hash.</translation>
    </message>
</context>
<context>
    <name>many_labels</name>
    <message>
        <source>%1 records have %2 different labels, too many to learn. Check workload.fine_tune.label_column.</source>
        <translation>%1 Einträge haben %2 verschiedene Labels, zu viele zum Lernen. Prüfen Sie workload.fine_tune.label_column.</translation>
    </message>
</context>
<context>
    <name>mark</name>
    <message>
        <source>Rank %1 was lost</source>
        <translation>Rang %1 ging verloren</translation>
    </message>
</context>
<context>
    <name>media_full</name>
    <message>
        <source>From step %1 on, no texts or images are kept, as they have filled their space. Log smaller images.</source>
        <translation>Ab Schritt %1 werden keine Texte oder Bilder mehr gespeichert, da ihr Platz aufgebraucht ist. Loggen Sie kleinere Bilder.</translation>
    </message>
</context>
<context>
    <name>media_gone</name>
    <message>
        <source>This can no longer be read from %1.</source>
        <translation>Das lässt sich nicht mehr aus %1 lesen.</translation>
    </message>
</context>
<context>
    <name>media_image_scaled</name>
    <message>
        <source>The image &apos;%1&apos; is scaled down, as any other of over %2 pixels a side, or over %3 MB as a PNG.</source>
        <translation>Das Bild „%1“ wird verkleinert, wie jedes andere mit über %2 Pixeln Seitenlänge oder über %3 MB als PNG.</translation>
    </message>
</context>
<context>
    <name>media_names</name>
    <message>
        <source>Texts and images may have %1 names, so &apos;%2&apos; and further ones are left out. Keep the step out of the name, as it is recorded anyway.</source>
        <translation>Texte und Bilder dürfen höchstens %1 Namen haben, daher werden „%2“ und weitere weggelassen. Nehmen Sie den Schritt nicht in den Namen auf, er wird ohnehin aufgezeichnet.</translation>
    </message>
</context>
<context>
    <name>media_text_cut</name>
    <message>
        <source>The text &apos;%1&apos; is cut off after %2 characters, as any other that is longer.</source>
        <translation>Der Text „%1“ wird nach %2 Zeichen abgeschnitten, wie jeder andere, der länger ist.</translation>
    </message>
</context>
<context>
    <name>media_thinned</name>
    <message>
        <source>From step %1 on, only some steps&apos; texts and images are kept, to bound the run&apos;s size. Log less often, or smaller images.</source>
        <translation>Ab Schritt %1 werden nur noch die Texte und Bilder mancher Schritte gespeichert, um die Größe des Laufs zu begrenzen. Loggen Sie seltener oder kleinere Bilder.</translation>
    </message>
</context>
<context>
    <name>media_unreadable</name>
    <message>
        <source>The text or image &apos;%1&apos; is left out: %2.</source>
        <translation>Der Text oder das Bild „%1“ wird weggelassen: %2.</translation>
    </message>
</context>
<context>
    <name>memory_tight</name>
    <message>
        <source>Rank %1 is likely to run out of memory: it needs about %2 GB, mostly for activations, and has %3 GB. Use smaller batches or micro-batches.</source>
        <translation>Rang %1 wird wohl der Speicher ausgehen: Er braucht etwa %2 GB, vor allem für Aktivierungen, und hat %3 GB. Verwenden Sie kleinere Batches oder Micro-Batches.</translation>
    </message>
    <message>
        <source>Rank %1 is likely to run out of memory: it needs about %2 GB, mostly for weights and optimiser, and has %3 GB. Use more stages, or a larger tp_size.</source>
        <translation>Rang %1 wird wohl der Speicher ausgehen: Er braucht etwa %2 GB, vor allem für Gewichte und Optimierer, und hat %3 GB. Verwenden Sie mehr Stufen oder erhöhen Sie tp_size.</translation>
    </message>
</context>
<context>
    <name>micro_batches</name>
    <message>
        <source>This is %1, but a replica takes %2 samples at a time. Lower it, or raise the batch size.</source>
        <translation>Der Wert ist %1, ein Replikat verarbeitet aber jeweils %2 Samples. Senken Sie ihn oder erhöhen Sie die Batchgröße.</translation>
    </message>
    <message>
        <source>The interleaved schedule on %1 ranks needs a multiple of %1, not %2.</source>
        <translation>Der Schedule interleaved braucht auf %1 Rängen ein Vielfaches von %1, nicht %2.</translation>
    </message>
</context>
<context>
    <name>missing</name>
    <message>
        <source>A model needs data: name the folder with its files.</source>
        <translation>Ein Modell braucht Daten: Geben Sie den Ordner mit den Dateien an.</translation>
    </message>
    <message>
        <source>The step schedule needs this: give a number of steps.</source>
        <translation>Der Schedule step braucht diesen Wert: Geben Sie eine Anzahl von Schritten an.</translation>
    </message>
    <message>
        <source>Give both slow_rank and ratio, such as {slow_rank: 1, ratio: 3}.</source>
        <translation>Geben Sie sowohl slow_rank als auch ratio an, etwa {slow_rank: 1, ratio: 3}.</translation>
    </message>
    <message>
        <source>This is needed: give %1.</source>
        <translation>Diese Angabe fehlt. Erwartet wird %1.</translation>
    </message>
    <message>
        <source>This is needed: give the script&apos;s path.</source>
        <translation>Diese Angabe fehlt. Erwartet wird der Pfad des Skripts.</translation>
    </message>
    <message>
        <source>A hash needs data: give the data set&apos;s root.</source>
        <translation>Ein Hash braucht Daten: Geben Sie root des Datensatzes an.</translation>
    </message>
    <message>
        <source>The interleaved schedule needs this: give a number.</source>
        <translation>Der Schedule interleaved braucht diesen Wert: Geben Sie eine Zahl an.</translation>
    </message>
    <message>
        <source>This is needed: give a JSONL, JSON, CSV or Parquet file, or a folder of such files.</source>
        <translation>Diese Angabe fehlt. Erwartet wird eine JSONL-, JSON-, CSV- oder Parquet-Datei oder ein Ordner mit solchen Dateien.</translation>
    </message>
    <message>
        <source>This is needed: give a model&apos;s name on the hub, or its folder.</source>
        <translation>Diese Angabe fehlt. Erwartet wird der Name eines Modells auf dem Hub oder sein Ordner.</translation>
    </message>
</context>
<context>
    <name>missing_space</name>
    <message>
        <source>Put a space after the colon.</source>
        <translation>Setzen Sie ein Leerzeichen hinter den Doppelpunkt.</translation>
    </message>
</context>
<context>
    <name>mixed_up</name>
    <message>
        <source>The plan would give operation %2 of member %1 the wrong tensor.</source>
        <translation>Der Plan würde Operation %2 von Mitglied %1 den falschen Tensor geben.</translation>
    </message>
</context>
<context>
    <name>mode_conflict</name>
    <message>
        <source>This means %1: %2, which contradicts %3. Remove one of the two.</source>
        <translation>Das bedeutet %1: %2, im Widerspruch zu %3. Entfernen Sie eine der beiden Angaben.</translation>
    </message>
</context>
<context>
    <name>model_from_cache</name>
    <message>
        <source>The Hugging Face Hub didn&apos;t supply %1, so the run uses the copy that was downloaded earlier. It may not be the newest.</source>
        <translation>Der Hugging Face Hub hat %1 nicht geliefert, daher verwendet der Lauf die früher heruntergeladene Kopie. Sie ist womöglich nicht die neueste.</translation>
    </message>
</context>
<context>
    <name>model_gated</name>
    <message>
        <source>%1 is gated. Accept its terms on its page of the Hugging Face Hub. Then log in on this machine with &apos;hf auth login&apos;, or set HF_TOKEN.</source>
        <translation>%1 ist zugangsbeschränkt (gated). Akzeptieren Sie die Bedingungen auf seiner Seite im Hugging Face Hub. Melden Sie sich dann auf diesem Rechner mit &apos;hf auth login&apos; an oder setzen Sie HF_TOKEN.</translation>
    </message>
</context>
<context>
    <name>model_not_cached</name>
    <message>
        <source>%1 has not been downloaded.</source>
        <translation>%1 wurde nicht heruntergeladen.</translation>
    </message>
</context>
<context>
    <name>model_not_found</name>
    <message>
        <source>There is no folder %1, and the Hugging Face Hub shows no such model. Check the name. For a private model, log in on this machine with &apos;hf auth login&apos;, or set HF_TOKEN.</source>
        <translation>Es gibt keinen Ordner %1, und der Hugging Face Hub zeigt kein solches Modell. Prüfen Sie den Namen. Melden Sie sich für ein privates Modell auf diesem Rechner mit &apos;hf auth login&apos; an oder setzen Sie HF_TOKEN.</translation>
    </message>
</context>
<context>
    <name>model_revision</name>
    <message>
        <source>The pretrained model is %1 at the commit %2</source>
        <translation>Das vortrainierte Modell ist %1 mit dem Commit %2</translation>
    </message>
    <message>
        <source>All hosts load %1 at the commit %2</source>
        <translation>Alle Hosts laden %1 mit dem Commit %2</translation>
    </message>
</context>
<context>
    <name>model_too_large</name>
    <message>
        <source>The model passes %1 parameters or outputs here. Shrink it.</source>
        <translation>Das Modell überschreitet hier %1 Parameter oder Ausgaben. Verkleinern Sie es.</translation>
    </message>
</context>
<context>
    <name>more_problems</name>
    <message>
        <source>There are %1 more problems.</source>
        <translation>Es gibt %1 weitere Probleme.</translation>
    </message>
</context>
<context>
    <name>nccl_failed</name>
    <message>
        <source>NCCL failed a trial all-reduce over the private network: %1. If you trust the network between the hosts, set cluster.network to trusted.</source>
        <translation>Ein Probe-All-Reduce mit NCCL über das private Netzwerk ist fehlgeschlagen: %1. Wenn Sie dem Netzwerk zwischen den Hosts vertrauen, setzen Sie cluster.network auf trusted.</translation>
    </message>
    <message>
        <source>NCCL failed a trial all-reduce over the private network, so the run uses Gloo: %1. If you trust the network between the hosts, cluster.network: trusted may let NCCL work.</source>
        <translation>Ein Probe-All-Reduce mit NCCL über das private Netzwerk ist fehlgeschlagen, daher verwendet der Lauf Gloo: %1. Wenn Sie dem Netzwerk zwischen den Hosts vertrauen, funktioniert NCCL vielleicht mit cluster.network: trusted.</translation>
    </message>
</context>
<context>
    <name>nccl_needs_gpus</name>
    <message>
        <source>NCCL needs a GPU for every rank, but %1 of %2 are on the CPU. Use auto, or only cuda devices.</source>
        <translation>NCCL braucht für jeden Rang eine GPU, aber %1 von %2 laufen auf der CPU. Verwenden Sie auto oder nur cuda-Geräte.</translation>
    </message>
</context>
<context>
    <name>nccl_unusable</name>
    <message>
        <source>%1 of %2 is a MIG instance, which NCCL doesn&apos;t support.</source>
        <translation>%1 von %2 ist eine MIG-Instanz, die NCCL nicht unterstützt.</translation>
    </message>
    <message>
        <source>%1 has NCCL %2, but %3 has NCCL %4, and NCCL refuses any difference. Install the same build of PyTorch on all hosts.</source>
        <translation>%1 hat NCCL %2, aber %3 hat NCCL %4, und NCCL lehnt jeden Unterschied ab. Installieren Sie auf allen Hosts denselben PyTorch-Build.</translation>
    </message>
    <message>
        <source>The run uses Gloo, which is slower than NCCL. %1</source>
        <translation>Der Lauf nutzt Gloo, das langsamer als NCCL ist. %1</translation>
    </message>
    <message>
        <source>The script can use only Gloo. %1</source>
        <translation>Das Skript kann nur Gloo nutzen. %1</translation>
    </message>
    <message>
        <source>%1 With ddp.backend: auto, the run uses Gloo.</source>
        <translation>%1 Mit ddp.backend: auto nutzt der Lauf Gloo.</translation>
    </message>
</context>
<context>
    <name>needs_image</name>
    <message>
        <source>%1 needs channels x height x width, but gets %2. Put it before flatten or linear.</source>
        <translation>%1 braucht Kanäle x Höhe x Breite, erhält aber %2. Setzen Sie die Schicht vor flatten oder linear.</translation>
    </message>
</context>
<context>
    <name>needs_restart</name>
    <message>
        <source>The ranks would need other addresses.</source>
        <translation>Die Ränge bräuchten andere Adressen.</translation>
    </message>
    <message>
        <source>The ranks would need another plan.</source>
        <translation>Die Ränge bräuchten einen anderen Plan.</translation>
    </message>
    <message>
        <source>The ranks would need another backend.</source>
        <translation>Die Ränge bräuchten ein anderes Backend.</translation>
    </message>
    <message>
        <source>The ranks would need another precision.</source>
        <translation>Die Ränge bräuchten eine andere Genauigkeit.</translation>
    </message>
</context>
<context>
    <name>needs_sequence</name>
    <message>
        <source>%1 needs length x features, but gets %2. Put it after embedding or linear.</source>
        <translation>%1 braucht Länge x Features, erhält aber %2. Setzen Sie die Schicht hinter embedding oder linear.</translation>
    </message>
</context>
<context>
    <name>needs_validation</name>
    <message>
        <source>There is no validation data, so training.patience has no effect.</source>
        <translation>Es gibt keine Validierungsdaten, daher hat training.patience keine Wirkung.</translation>
    </message>
    <message>
        <source>This follows training.best_metric, which is none. Name a validation metric there.</source>
        <translation>Das richtet sich nach training.best_metric, und dort steht none. Nennen Sie dort eine Validierungsmetrik.</translation>
    </message>
    <message>
        <source>This needs validations, which are off. Set training.eval_every or training.eval_every_steps.</source>
        <translation>Das braucht Validierungen, die aber abgeschaltet sind. Setzen Sie training.eval_every oder training.eval_every_steps.</translation>
    </message>
</context>
<context>
    <name>needs_yes</name>
    <message>
        <source>There is no terminal to ask on, so nothing was deleted. Add --yes.</source>
        <translation>Es gibt kein Terminal für die Rückfrage, daher wurde nichts gelöscht. Ergänzen Sie --yes.</translation>
    </message>
</context>
<context>
    <name>nesterov</name>
    <message>
        <source>Nesterov needs momentum above 0, and no dampening.</source>
        <translation>Nesterov braucht ein Momentum über 0 und keine Dämpfung.</translation>
    </message>
</context>
<context>
    <name>new_weights</name>
    <message>
        <source>%1 lacks these weights, so they start at random and are trained: %2.</source>
        <translation>In %1 fehlen diese Gewichte, daher werden sie zufällig initialisiert und trainiert: %2.</translation>
    </message>
</context>
<context>
    <name>new_work_folder</name>
    <message>
        <source>The script starts in a new working folder here, without the files of earlier attempts. If it is to go on from one of them, stop the run, copy the file into %1, and resume.</source>
        <translation>Das Skript beginnt hier in einem neuen Arbeitsordner, ohne die Dateien früherer Versuche. Soll es mit einer davon fortfahren, halten Sie den Lauf an, kopieren Sie die Datei nach %1 und setzen Sie ihn fort.</translation>
    </message>
</context>
<context>
    <name>newer_format</name>
    <message>
        <source>%1 has format %2, from a newer Paceline. Upgrade to open it.</source>
        <translation>%1 hat das Format %2 aus einem neueren Paceline. Aktualisieren Sie Paceline, um es zu öffnen.</translation>
    </message>
</context>
<context>
    <name>no_address</name>
    <message>
        <source>%1 cannot reach it at %2: %3. None of its addresses (%4) works for all hosts. Ranks connect directly, on any TCP port: open the firewall between the hosts, or join them in a VPN.</source>
        <translation>%1 erreicht ihn nicht unter %2: %3. Keine seiner Adressen (%4) funktioniert für alle Hosts. Ränge verbinden sich direkt über beliebige TCP-Ports: Öffnen Sie die Firewall zwischen den Hosts oder verbinden Sie sie per VPN.</translation>
    </message>
    <message>
        <source>Some hosts are reached only over IPv4, and others only over IPv6. Give them all addresses of one kind.</source>
        <translation>Einige Hosts sind nur über IPv4 erreichbar, andere nur über IPv6. Geben Sie allen Adressen derselben Art.</translation>
    </message>
</context>
<context>
    <name>no_answer</name>
    <message>
        <source>The supervisor of %1 doesn&apos;t answer. Stop the run as the user who started it, on the same machine.</source>
        <translation>Der Supervisor von %1 antwortet nicht. Stoppen Sie den Lauf auf demselben Rechner als der Benutzer, der ihn gestartet hat.</translation>
    </message>
</context>
<context>
    <name>no_best_metric</name>
    <message>
        <source>Validation gives no %1, so no best checkpoint is kept. Set training.best_metric to one of these: %2.</source>
        <translation>Die Validierung liefert kein %1, daher wird kein bester Checkpoint behalten. Setzen Sie training.best_metric auf eine dieser Metriken: %2.</translation>
    </message>
</context>
<context>
    <name>no_change</name>
    <message>
        <source>That changes nothing. Give a setting a new value.</source>
        <translation>Das ändert nichts. Geben Sie einer Einstellung einen neuen Wert.</translation>
    </message>
</context>
<context>
    <name>no_channel</name>
    <message>
        <source>The host doesn&apos;t run commands: %1. Check that ssh can run one there.</source>
        <translation>Der Host führt keine Befehle aus: %1. Prüfen Sie, ob ssh dort einen ausführen kann.</translation>
    </message>
</context>
<context>
    <name>no_chat_template</name>
    <message>
        <source>%1 has no chat template, which these records need. Choose its instruction-tuned version, set workload.fine_tune.chat_template, or give the records as prompt and completion texts.</source>
        <translation>%1 hat kein Chat-Template, diese Einträge brauchen aber eines. Wählen Sie die Instruct-Version des Modells, setzen Sie workload.fine_tune.chat_template oder geben Sie die Einträge als Texte in prompt und completion an.</translation>
    </message>
</context>
<context>
    <name>no_checkpoint</name>
    <message>
        <source>%1 has no good checkpoint. By default one is saved every 10 minutes, after each epoch, and on stopping.</source>
        <translation>%1 hat keinen intakten Checkpoint. Standardmäßig wird alle 10 Minuten, nach jeder Epoche und beim Anhalten einer gespeichert.</translation>
    </message>
    <message>
        <source>A script saves its weights itself. Look in %1.</source>
        <translation>Ein Skript speichert seine Gewichte selbst. Sehen Sie in %1 nach.</translation>
    </message>
    <message>
        <source>A script saves its weights itself. What it wrote on SSH hosts is in %2; &apos;paceline fetch %3&apos; brings that up to date.</source>
        <translation>Ein Skript speichert seine Gewichte selbst. Was es auf SSH-Hosts geschrieben hat, liegt in %2; „paceline fetch %3“ bringt das auf den neuesten Stand.</translation>
    </message>
    <message>
        <source>%1 has no best checkpoint, as none of those that it has kept was validated with %2. Choose last or a step.</source>
        <translation>%1 hat keinen besten Checkpoint, da keiner der behaltenen mit %2 validiert wurde. Wählen Sie last oder einen Schritt.</translation>
    </message>
    <message>
        <source>A script saves and loads its checkpoints itself. Leave --checkpoint out.</source>
        <translation>Ein Skript speichert und lädt seine Checkpoints selbst. Lassen Sie --checkpoint weg.</translation>
    </message>
    <message>
        <source>%1 has no checkpoint yet.</source>
        <translation>%1 hat noch keinen Checkpoint.</translation>
    </message>
    <message>
        <source>%1 has no checkpoint of step %2. Choose one of these: %3.</source>
        <translation>%1 hat keinen Checkpoint von Schritt %2. Wählen Sie einen von diesen: %3.</translation>
    </message>
</context>
<context>
    <name>no_common_cipher</name>
    <message>
        <source>%1 and libssh have no algorithm in common: %2</source>
        <translation>%1 und libssh haben keinen gemeinsamen Algorithmus: %2</translation>
    </message>
</context>
<context>
    <name>no_compiler</name>
    <message>
        <source>It lacks g++ 12 or Python&apos;s headers. Install them, or run &apos;%1&apos;.</source>
        <translation>Ihm fehlen g++ 12 oder die Python-Header. Installieren Sie sie oder führen Sie &apos;%1&apos; aus.</translation>
    </message>
    <message>
        <source>The host has neither g++ 12 with Python&apos;s headers, nor conda to fetch them. Install either.</source>
        <translation>Der Host hat weder g++ 12 mit Pythons Headern noch conda, um sie zu holen. Installieren Sie eines von beiden.</translation>
    </message>
</context>
<context>
    <name>no_cuda</name>
    <message>
        <source>The PyTorch of %1 is built without CUDA, so it cannot use %2. Set the host&apos;s python to a CUDA build, or its devices to cpu.</source>
        <translation>Das PyTorch von %1 ist ohne CUDA gebaut und kann %2 daher nicht verwenden. Setzen Sie python des Hosts auf einen CUDA-Build oder devices auf cpu.</translation>
    </message>
    <message>
        <source>The PyTorch of %1 is built without CUDA. Name a CUDA build with --python, or run &apos;paceline runtime install&apos;.</source>
        <translation>Das PyTorch von %1 ist ohne CUDA gebaut. Nennen Sie mit --python einen CUDA-Build, oder führen Sie &apos;paceline runtime install&apos; aus.</translation>
    </message>
</context>
<context>
    <name>no_data</name>
    <message>
        <source>No record has a token to train on within its first %1 tokens. Raise workload.fine_tune.max_length, or shorten the prompts.</source>
        <translation>Kein Eintrag hat unter seinen ersten %1 Tokens eines, auf dem trainiert werden kann. Erhöhen Sie workload.fine_tune.max_length oder kürzen Sie die Prompts.</translation>
    </message>
    <message>
        <source>There is no file or folder %1. Correct workload.dataset.root.</source>
        <translation>Es gibt keine Datei und keinen Ordner %1. Korrigieren Sie workload.dataset.root.</translation>
    </message>
    <message>
        <source>The folder has only files that are named as validation or test data: %1. Add train to a file&apos;s name.</source>
        <translation>Der Ordner enthält nur Dateien, die als Validierungs- oder Testdaten benannt sind: %1. Nehmen Sie train in den Namen einer Datei auf.</translation>
    </message>
    <message>
        <source>%1 has no JSONL, JSON, CSV, TSV or Parquet file. Correct workload.dataset.root.</source>
        <translation>%1 enthält keine JSONL-, JSON-, CSV-, TSV- oder Parquet-Datei. Korrigieren Sie workload.dataset.root.</translation>
    </message>
    <message>
        <source>%1 is not named as a JSONL, JSON, CSV, TSV or Parquet file. Unpack it, or save it as one of those.</source>
        <translation>%1 ist dem Namen nach keine JSONL-, JSON-, CSV-, TSV- oder Parquet-Datei. Entpacken Sie die Datei oder speichern Sie sie in einem dieser Formate.</translation>
    </message>
    <message>
        <source>%1 has no records. Add some, or remove the file.</source>
        <translation>%1 enthält keine Einträge. Fügen Sie welche hinzu oder entfernen Sie die Datei.</translation>
    </message>
</context>
<context>
    <name>no_distributed</name>
    <message>
        <source>This PyTorch is built without torch.distributed. Use another.</source>
        <translation>Dieses PyTorch ist ohne torch.distributed gebaut. Verwenden Sie ein anderes.</translation>
    </message>
</context>
<context>
    <name>no_export</name>
    <message>
        <source>%1 trained a built-in model, which Hugging Face&apos;s libraries don&apos;t know. Get its weights with --as model.</source>
        <translation>%1 hat ein eingebautes Modell trainiert, das die Bibliotheken von Hugging Face nicht kennen. Seine Gewichte erhalten Sie mit --as model.</translation>
    </message>
    <message>
        <source>What %1 returns has no method export(model, folder). Add one, or get the weights with --as model.</source>
        <translation>Was %1 zurückgibt, hat keine Methode export(model, folder). Fügen Sie eine hinzu oder holen Sie die Gewichte mit --as model.</translation>
    </message>
</context>
<context>
    <name>no_factory</name>
    <message>
        <source>Name the class or function of %1 that makes the workload.</source>
        <translation>Nennen Sie die Klasse oder Funktion in %1, die den Workload erzeugt.</translation>
    </message>
    <message>
        <source>There is no module %1. Check workload_factory, module_search_roots, and that nothing excludes it.</source>
        <translation>Es gibt kein Modul %1. Prüfen Sie workload_factory, module_search_roots und ob es ausgeschlossen wird.</translation>
    </message>
    <message>
        <source>%1 has no %2. Correct workload_factory.</source>
        <translation>%1 enthält kein %2. Korrigieren Sie workload_factory.</translation>
    </message>
</context>
<context>
    <name>no_font</name>
    <message>
        <source>This machine has no font to draw text with. Install one, such as Debian&apos;s fonts-inter. An HTML report needs none.</source>
        <translation>Dieser Rechner hat keine Schriftart, um Text zu zeichnen. Installieren Sie eine, etwa fonts-inter von Debian. Ein HTML-Bericht braucht keine.</translation>
    </message>
</context>
<context>
    <name>no_full_batch</name>
    <message>
        <source>The %1 training samples don&apos;t fill a global batch of %2. Lower the batch size, or turn training.drop_last off.</source>
        <translation>Die %1 Trainingsbeispiele füllen keinen globalen Batch von %2. Verringern Sie die Batchgröße, oder schalten Sie training.drop_last aus.</translation>
    </message>
    <message>
        <source>Epoch %1 has %2 samples, which don&apos;t fill a step. Check where the data comes from, or turn training.drop_last off.</source>
        <translation>Epoche %1 hat %2 Samples, die keinen Schritt füllen. Prüfen Sie, woher die Daten kommen, oder schalten Sie training.drop_last aus.</translation>
    </message>
</context>
<context>
    <name>no_git</name>
    <message>
        <source>git could not list the files of %1, so all that .gitignore matches is left out, even if git tracks it. Make &apos;git ls-files&apos; work there, or name those files in workload.runtime.include.</source>
        <translation>git konnte die Dateien von %1 nicht auflisten. Daher wird alles ausgelassen, worauf .gitignore passt, auch wenn git es verfolgt. Sorgen Sie dafür, dass „git ls-files“ dort funktioniert, oder nennen Sie diese Dateien in workload.runtime.include.</translation>
    </message>
</context>
<context>
    <name>no_gpu</name>
    <message>
        <source>Cores: %1. No GPU</source>
        <translation>Kerne: %1. Keine GPU</translation>
    </message>
    <message>
        <source>Cores: %1. nvidia-smi failed: %2</source>
        <translation>Kerne: %1. nvidia-smi ist fehlgeschlagen: %2</translation>
    </message>
</context>
<context>
    <name>no_hosts</name>
    <message>
        <source>The list is empty. Add a host, or remove it to use this machine.</source>
        <translation>Die Liste ist leer. Fügen Sie einen Host hinzu oder entfernen Sie die Liste, um diesen Rechner zu verwenden.</translation>
    </message>
</context>
<context>
    <name>no_layers</name>
    <message>
        <source>The model has no layers. Add at least one.</source>
        <translation>Das Modell hat keine Schichten. Fügen Sie mindestens eine hinzu.</translation>
    </message>
</context>
<context>
    <name>no_length</name>
    <message>
        <source>The %1 schedule needs the run&apos;s length, but the data has no __len__. Set training.steps, or choose another schedule.</source>
        <translation>Der Schedule %1 braucht die Länge des Laufs, die Daten haben aber kein __len__. Setzen Sie training.steps oder wählen Sie einen anderen Schedule.</translation>
    </message>
</context>
<context>
    <name>no_link</name>
    <message>
        <source>The link failed while it was measured: %1</source>
        <translation>Die Verbindung ist während der Messung ausgefallen: %1</translation>
    </message>
</context>
<context>
    <name>no_model</name>
    <message>
        <source>The pretrained model&apos;s folder %1 has gone. Put it back.</source>
        <translation>Der Ordner %1 des vortrainierten Modells ist nicht mehr da. Stellen Sie ihn wieder her.</translation>
    </message>
    <message>
        <source>The run began with %1 from the hub, but that name now means the folder %2. Rename the folder.</source>
        <translation>Der Lauf begann mit %1 vom Hub, dieser Name bezeichnet jetzt aber den Ordner %2. Benennen Sie den Ordner um.</translation>
    </message>
    <message>
        <source>%1 has no config.json. Give the folder that save_pretrained wrote for a whole model.</source>
        <translation>%1 hat keine config.json. Geben Sie den Ordner an, den save_pretrained für ein vollständiges Modell geschrieben hat.</translation>
    </message>
    <message>
        <source>There is no folder %1. Give a folder, or a name on the hub such as HuggingFaceTB/SmolLM2-135M-Instruct.</source>
        <translation>Es gibt keinen Ordner %1. Geben Sie einen Ordner an oder einen Namen auf dem Hub, etwa HuggingFaceTB/SmolLM2-135M-Instruct.</translation>
    </message>
    <message>
        <source>%1 is an adapter, and not a whole model. Give its base model, or merge the two first.</source>
        <translation>%1 ist ein Adapter und kein vollständiges Modell. Geben Sie sein Basismodell an oder führen Sie beide zuerst zusammen.</translation>
    </message>
    <message>
        <source>%1 has no config.json. Give a model in the format of transformers.</source>
        <translation>%1 hat keine config.json. Geben Sie ein Modell im Format von transformers an.</translation>
    </message>
    <message>
        <source>%1 has no tokeniser. Save the tokeniser beside the model, with its save_pretrained.</source>
        <translation>%1 hat keinen Tokenizer. Speichern Sie den Tokenizer mit seinem save_pretrained neben dem Modell.</translation>
    </message>
    <message>
        <source>%1 has neither model.safetensors nor pytorch_model.bin. Give a model in the format of transformers.</source>
        <translation>%1 hat weder model.safetensors noch pytorch_model.bin. Geben Sie ein Modell im Format von transformers an.</translation>
    </message>
    <message>
        <source>The file %2 of %1 is damaged. Get the model again.</source>
        <translation>Die Datei %2 von %1 ist beschädigt. Laden Sie das Modell erneut herunter.</translation>
    </message>
    <message>
        <source>The file %2 of %1 is only a pointer of Git LFS. Run &apos;git lfs pull&apos; in that folder.</source>
        <translation>Die Datei %2 von %1 ist nur ein Git-LFS-Pointer. Führen Sie in diesem Ordner &apos;git lfs pull&apos; aus.</translation>
    </message>
    <message>
        <source>%1 lacks %2, a file of its weights. Get the model again.</source>
        <translation>In %1 fehlt die Gewichtsdatei %2. Laden Sie das Modell erneut herunter.</translation>
    </message>
</context>
<context>
    <name>no_placement</name>
    <message>
        <source>These places leave no way to cut the %1 layers into %2 contiguous stages. Reorder stage_devices, or leave num_stages out to get a stage wherever the device changes.</source>
        <translation>Mit dieser Platzierung lassen sich die %1 Schichten nicht in %2 zusammenhängende Stufen aufteilen. Ordnen Sie stage_devices um oder lassen Sie num_stages weg, damit bei jedem Gerätewechsel eine Stufe beginnt.</translation>
    </message>
</context>
<context>
    <name>no_plan</name>
    <message>
        <source>A script divides its work itself, so it has no plan. Use a Python workload.</source>
        <translation>Ein Skript teilt seine Arbeit selbst auf und hat daher keinen Plan. Verwenden Sie einen Python-Workload.</translation>
    </message>
</context>
<context>
    <name>no_plateau</name>
    <message>
        <source>A built-in model has no plateau schedule. Choose another.</source>
        <translation>Für ein eingebautes Modell gibt es den Schedule plateau nicht. Wählen Sie einen anderen.</translation>
    </message>
</context>
<context>
    <name>no_preset</name>
    <message>
        <source>There is no preset %1. The manifest has: %2.</source>
        <translation>Es gibt kein Preset %1. Das Manifest enthält: %2.</translation>
    </message>
</context>
<context>
    <name>no_private_network</name>
    <message>
        <source>OpenSSL could not make the run&apos;s keys: %1. Check its configuration, in /etc/ssl/openssl.cnf.</source>
        <translation>OpenSSL konnte die Schlüssel des Laufs nicht erzeugen: %1. Prüfen Sie seine Konfiguration in /etc/ssl/openssl.cnf.</translation>
    </message>
    <message>
        <source>Its relay could not start: %1. The private network needs a python3 whose ssl module has TLS 1.3. Install one, or set cluster.network to trusted.</source>
        <translation>Sein Relay konnte nicht starten: %1. Das private Netzwerk braucht ein python3, dessen Modul ssl TLS 1.3 beherrscht. Installieren Sie eines, oder setzen Sie cluster.network auf trusted.</translation>
    </message>
    <message>
        <source>Its relay doesn&apos;t answer: %1. Check the host&apos;s load.</source>
        <translation>Sein Relay antwortet nicht: %1. Prüfen Sie die Auslastung des Hosts.</translation>
    </message>
    <message>
        <source>Its architecture, %1, differs from this machine&apos;s, so the private network needs a C++ compiler there. Install g++, or set cluster.network to trusted.</source>
        <translation>Seine Architektur %1 ist eine andere als die dieses Rechners, daher braucht das private Netzwerk dort einen C++-Compiler. Installieren Sie g++, oder setzen Sie cluster.network auf trusted.</translation>
    </message>
    <message>
        <source>Its Python has not loaded the private network&apos;s library, which needs glibc and an interpreter that obeys LD_PRELOAD. Choose another python for the host, or set cluster.network to trusted.</source>
        <translation>Sein Python hat die Bibliothek des privaten Netzwerks nicht geladen. Sie braucht glibc und einen Interpreter, der LD_PRELOAD beachtet. Wählen Sie für den Host ein anderes python, oder setzen Sie cluster.network auf trusted.</translation>
    </message>
    <message>
        <source>%1 belongs to another user. Launch the run again, which takes another folder.</source>
        <translation>%1 gehört einem anderen Benutzer. Starten Sie den Lauf erneut; er nimmt dann einen anderen Ordner.</translation>
    </message>
</context>
<context>
    <name>no_python</name>
    <message>
        <source>There is no interpreter at %1. Correct the host&apos;s python.</source>
        <translation>Unter %1 gibt es keinen Interpreter. Korrigieren Sie python des Hosts.</translation>
    </message>
</context>
<context>
    <name>no_route</name>
    <message>
        <source>The other hosts reach it only through a second SSH connection from this machine, which failed. %1</source>
        <translation>Die anderen Hosts erreichen ihn nur über eine zweite SSH-Verbindung von diesem Rechner, und diese ist fehlgeschlagen. %1</translation>
    </message>
    <message>
        <source>It has no route to %1, not even through SSH. Check each host&apos;s address, and the network. %2</source>
        <translation>Er hat keine Route zu %1, auch nicht über SSH. Prüfen Sie address jedes Hosts und das Netzwerk. %2</translation>
    </message>
    <message>
        <source>The relay on this machine doesn&apos;t answer: %1</source>
        <translation>Das Relay auf diesem Rechner antwortet nicht: %1</translation>
    </message>
</context>
<context>
    <name>no_run_named</name>
    <message>
        <source>Name a run, or give --tag. &apos;paceline list&apos; shows the runs.</source>
        <translation>Nennen Sie einen Lauf oder geben Sie --tag an. &apos;paceline list&apos; zeigt die Läufe.</translation>
    </message>
</context>
<context>
    <name>no_source</name>
    <message>
        <source>There is no file at %1. Choose one that exists.</source>
        <translation>Unter %1 liegt keine Datei. Wählen Sie eine vorhandene.</translation>
    </message>
</context>
<context>
    <name>no_ssh</name>
    <message>
        <source>The ssh program, which reads your SSH configuration, is missing. Install OpenSSH.</source>
        <translation>Das Programm ssh, das Ihre SSH-Konfiguration liest, fehlt. Installieren Sie OpenSSH.</translation>
    </message>
</context>
<context>
    <name>no_such_chart</name>
    <message>
        <source>Nothing has been recorded to make a chart of.</source>
        <translation>Es wurde nichts aufgezeichnet, woraus sich ein Diagramm erstellen ließe.</translation>
    </message>
    <message>
        <source>There is no chart &apos;%1&apos; to draw. These have data: %2.</source>
        <translation>Es gibt kein Diagramm „%1“ zu zeichnen. Daten gibt es für: %2.</translation>
    </message>
    <message>
        <source>&apos;%1&apos; has no value above 0. Leave out --log.</source>
        <translation>„%1“ hat keinen Wert über 0. Lassen Sie --log weg.</translation>
    </message>
</context>
<context>
    <name>no_such_core</name>
    <message>
        <source>%1 names a core that isn&apos;t there: the host has %2, from %3. Correct the host&apos;s devices.</source>
        <translation>%1 nennt einen Kern, den es nicht gibt: Der Host hat %2, gezählt ab %3. Korrigieren Sie devices des Hosts.</translation>
    </message>
</context>
<context>
    <name>no_such_device</name>
    <message>
        <source>The run has no device &apos;%1&apos;. Give a rank from 0 to %2, or one of cluster.hosts: %3.</source>
        <translation>Der Lauf hat kein Gerät „%1“. Geben Sie einen Rang von 0 bis %2 an oder eines aus cluster.hosts: %3.</translation>
    </message>
</context>
<context>
    <name>no_such_entry</name>
    <message>
        <source>&apos;%1&apos; is no entry of this list. Use a number from 0 to %2.</source>
        <translation>„%1“ ist kein Eintrag dieser Liste. Verwenden Sie eine Zahl von 0 bis %2.</translation>
    </message>
    <message>
        <source>There is no %1. Choose from what &apos;paceline files&apos; lists.</source>
        <translation>%1 gibt es nicht. Wählen Sie aus der Liste von &apos;paceline files&apos;.</translation>
    </message>
</context>
<context>
    <name>no_such_file</name>
    <message>
        <source>%1 does not exist. Correct the path.</source>
        <translation>%1 existiert nicht. Korrigieren Sie den Pfad.</translation>
    </message>
</context>
<context>
    <name>no_such_gpu</name>
    <message>
        <source>There is no %1: nvidia-smi lists %2 GPUs. Correct the host&apos;s devices.</source>
        <translation>%1 gibt es nicht: nvidia-smi listet %2 GPUs auf. Korrigieren Sie devices des Hosts.</translation>
    </message>
    <message>
        <source>There is no %1: CUDA_VISIBLE_DEVICES is &apos;%3&apos;, which leaves %2 GPUs, numbered from 0. Correct the host&apos;s devices, or that variable.</source>
        <translation>Es gibt kein %1: CUDA_VISIBLE_DEVICES ist &apos;%3&apos; und lässt %2 GPUs übrig, ab 0 nummeriert. Korrigieren Sie devices des Hosts oder diese Variable.</translation>
    </message>
</context>
<context>
    <name>no_such_layer</name>
    <message>
        <source>There is no layer %1.</source>
        <translation>Es gibt keine Schicht %1.</translation>
    </message>
    <message>
        <source>There is no layer &apos;%1&apos;. Give a number from 0 to %2, or name the layer.</source>
        <translation>Es gibt keine Schicht „%1“. Geben Sie eine Zahl von 0 bis %2 an oder benennen Sie die Schicht.</translation>
    </message>
    <message>
        <source>There is no layer &apos;%1&apos;. Give a number from 0 to %2, or a name: %3.</source>
        <translation>Es gibt keine Schicht „%1“. Geben Sie eine Zahl von 0 bis %2 oder einen Namen an: %3.</translation>
    </message>
</context>
<context>
    <name>no_such_rank</name>
    <message>
        <source>There is no rank %1. Choose from 0 to %2.</source>
        <translation>Es gibt keinen Rang %1. Wählen Sie von 0 bis %2.</translation>
    </message>
</context>
<context>
    <name>no_such_run</name>
    <message>
        <source>There is no run %1. &apos;paceline list&apos; shows the runs.</source>
        <translation>Es gibt keinen Lauf %1. &apos;paceline list&apos; zeigt die Läufe.</translation>
    </message>
    <message>
        <source>There is no run %1. Did you mean %2?</source>
        <translation>Es gibt keinen Lauf %1. Meinten Sie %2?</translation>
    </message>
</context>
<context>
    <name>no_such_source</name>
    <message>
        <source>There is no file %1. Correct the path.</source>
        <translation>Es gibt keine Datei %1. Korrigieren Sie den Pfad.</translation>
    </message>
    <message>
        <source>There is no folder %1. Correct the path.</source>
        <translation>Es gibt keinen Ordner %1. Korrigieren Sie den Pfad.</translation>
    </message>
</context>
<context>
    <name>no_such_stage</name>
    <message>
        <source>There is no stage %1. Choose from 0 to %2.</source>
        <translation>Es gibt keine Stufe %1. Wählen Sie von 0 bis %2.</translation>
    </message>
</context>
<context>
    <name>no_such_tag</name>
    <message>
        <source>%1 has no tag %2. &apos;paceline tag %1&apos; shows its tags.</source>
        <translation>%1 hat kein Tag %2. &apos;paceline tag %1&apos; zeigt seine Tags.</translation>
    </message>
    <message>
        <source>No run has the tag %1. &apos;paceline list&apos; shows the tags.</source>
        <translation>Kein Lauf hat das Tag %1. &apos;paceline list&apos; zeigt die Tags.</translation>
    </message>
</context>
<context>
    <name>no_torch</name>
    <message>
        <source>No PyTorch 2.8 or newer was found. Set the host&apos;s python, or run &apos;%1&apos;.</source>
        <translation>PyTorch 2.8 oder neuer wurde nicht gefunden. Setzen Sie python des Hosts oder führen Sie &apos;%1&apos; aus.</translation>
    </message>
    <message>
        <source>%1 has no PyTorch. Set the host&apos;s python to an interpreter that has, or run &apos;%2&apos;.</source>
        <translation>%1 hat kein PyTorch. Setzen Sie python des Hosts auf einen Interpreter mit PyTorch oder führen Sie &apos;%2&apos; aus.</translation>
    </message>
</context>
<context>
    <name>no_use</name>
    <message>
        <source>This has no effect, as the folder has validation files of its own.</source>
        <translation>Das hat keine Wirkung, da der Ordner eigene Validierungsdateien enthält.</translation>
    </message>
    <message>
        <source>This has no effect on a run of one rank.</source>
        <translation>Das hat bei einem Lauf mit nur einem Rang keine Wirkung.</translation>
    </message>
    <message>
        <source>This has no effect with one stage.</source>
        <translation>Das hat bei nur einer Stufe keine Wirkung.</translation>
    </message>
    <message>
        <source>With one stage on each device this is the same as 1f1b. Set num_stages to %1.</source>
        <translation>Mit einer Stufe pro Gerät ist das dasselbe wie 1f1b. Setzen Sie num_stages auf %1.</translation>
    </message>
    <message>
        <source>This has no effect while no layer is split. Set tp_size.</source>
        <translation>Das hat keine Wirkung, solange keine Schicht gesplittet wird. Setzen Sie tp_size.</translation>
    </message>
    <message>
        <source>This has no effect on a run of one replica.</source>
        <translation>Das hat bei einem Lauf mit nur einem Replikat keine Wirkung.</translation>
    </message>
    <message>
        <source>This has no effect while ddp.partition_ratios is given.</source>
        <translation>Das hat keine Wirkung, solange ddp.partition_ratios angegeben ist.</translation>
    </message>
    <message>
        <source>This has no effect under sync, unless ddp.progressive is true.</source>
        <translation>Das hat unter sync keine Wirkung, außer wenn ddp.progressive auf true steht.</translation>
    </message>
    <message>
        <source>This has no effect: a script decides it for itself.</source>
        <translation>Das hat keine Wirkung: Ein Skript entscheidet das selbst.</translation>
    </message>
    <message>
        <source>This has no effect while %1 is %2.</source>
        <translation>Das hat keine Wirkung, solange %1 auf %2 steht.</translation>
    </message>
    <message>
        <source>This has no effect on a Python workload.</source>
        <translation>Das hat bei einem Python-Workload keine Wirkung.</translation>
    </message>
    <message>
        <source>This has no effect on a built-in model.</source>
        <translation>Das hat bei einem integrierten Modell keine Wirkung.</translation>
    </message>
    <message>
        <source>The workload&apos;s own optimiser or scheduler decides, so these have no effect at launch: %1. Remove them from the run file. To replace the workload&apos;s rate, give training.lr with --set.</source>
        <translation>Der eigene Optimierer oder Scheduler des Workloads entscheidet, daher haben diese beim Start keine Wirkung: %1. Entfernen Sie sie aus der Laufdatei. Um die Rate des Workloads zu ersetzen, geben Sie training.lr mit --set an.</translation>
    </message>
    <message>
        <source>training.lr can&apos;t scale the workload&apos;s own rate, which is 0. Give optimizer() a rate above 0.</source>
        <translation>training.lr kann die eigene Rate des Workloads nicht skalieren, denn sie ist 0. Geben Sie optimizer() eine Rate über 0.</translation>
    </message>
    <message>
        <source>This has no effect, as one rank holds the whole model. Model parallelism takes two devices, and num_stages or tp_size.</source>
        <translation>Das hat keine Wirkung, da ein Rang das ganze Modell hält. Modellparallelität braucht zwei Geräte sowie num_stages oder tp_size.</translation>
    </message>
    <message>
        <source>This has no effect on a model in a folder.</source>
        <translation>Das hat bei einem Modell in einem Ordner keine Wirkung.</translation>
    </message>
    <message>
        <source>This has no effect on workload.fine_tune.</source>
        <translation>Das hat bei workload.fine_tune keine Wirkung.</translation>
    </message>
    <message>
        <source>There is no validation data, so ReduceLROnPlateau has no effect.</source>
        <translation>Es gibt keine Validierungsdaten, daher hat ReduceLROnPlateau keine Wirkung.</translation>
    </message>
    <message>
        <source>%1() has no effect under model_parallel.</source>
        <translation>%1() hat unter model_parallel keine Wirkung.</translation>
    </message>
    <message>
        <source>sample_lengths() has no effect with iterable training data or a batch sampler.</source>
        <translation>sample_lengths() hat bei iterierbaren Trainingsdaten oder einem Batch-Sampler keine Wirkung.</translation>
    </message>
</context>
<context>
    <name>no_val_loss</name>
    <message>
        <source>There is no val_loss, because loss() fails on a validation batch. Return a loss from evaluate(). %1</source>
        <translation>Es gibt kein val_loss, weil loss() bei einem Validierungsbatch fehlschlägt. Geben Sie aus evaluate() ein loss zurück. %1</translation>
    </message>
</context>
<context>
    <name>no_workdir</name>
    <message>
        <source>Paceline has no folder at %1. Check the path, or leave --workdir out for the usual one.</source>
        <translation>Unter %1 liegt kein Paceline-Ordner. Prüfen Sie den Pfad oder lassen Sie --workdir weg, um den üblichen Ordner zu verwenden.</translation>
    </message>
</context>
<context>
    <name>normalized_shape</name>
    <message>
        <source>normalized_shape is %1, but must be the end of the input&apos;s %2.</source>
        <translation>normalized_shape ist %1, muss aber dem Ende der Eingabeform %2 entsprechen.</translation>
    </message>
</context>
<context>
    <name>not_a_file</name>
    <message>
        <source>%1 is not a regular file. Give the name of a file.</source>
        <translation>%1 ist keine reguläre Datei. Geben Sie den Namen einer Datei an.</translation>
    </message>
</context>
<context>
    <name>not_a_folder</name>
    <message>
        <source>%1 is not a folder. TensorBoard&apos;s event files need one.</source>
        <translation>%1 ist kein Ordner. Die Event-Dateien von TensorBoard brauchen einen.</translation>
    </message>
</context>
<context>
    <name>not_a_journal</name>
    <message>
        <source>%1 is not a journal. Restore it from a copy, or remove it.</source>
        <translation>%1 ist kein Journal. Stellen Sie es aus einer Kopie wieder her oder entfernen Sie es.</translation>
    </message>
</context>
<context>
    <name>not_a_mapping</name>
    <message>
        <source>Must be a mapping, with keys from: %1.</source>
        <translation>Muss ein Mapping sein. Mögliche Schlüssel: %1.</translation>
    </message>
</context>
<context>
    <name>not_a_run</name>
    <message>
        <source>%1 is not a run: it has no readable run.json. See &apos;paceline list&apos;.</source>
        <translation>%1 ist kein Lauf: Es fehlt eine lesbare run.json. Siehe &apos;paceline list&apos;.</translation>
    </message>
    <message>
        <source>%1 is not the directory that Paceline made for this run, so it stays. Remove it yourself if you mean to.</source>
        <translation>%1 ist nicht das Verzeichnis, das Paceline für diesen Lauf angelegt hat, und bleibt daher bestehen. Entfernen Sie es bei Bedarf selbst.</translation>
    </message>
</context>
<context>
    <name>not_a_run_file</name>
    <message>
        <source>A run file is a mapping with keys such as workload and training. Is this the right file?</source>
        <translation>Eine Laufdatei ist ein Mapping mit Schlüsseln wie workload und training. Ist das die richtige Datei?</translation>
    </message>
</context>
<context>
    <name>not_copied</name>
    <message>
        <source>%1 was not copied, because of the rule &apos;%2&apos; in %3. List it in workload.runtime.include, or name it as workload.dataset.root if it is data.</source>
        <translation>%1 wurde wegen der Regel „%2“ in %3 nicht kopiert. Tragen Sie es in workload.runtime.include ein oder geben Sie es als workload.dataset.root an, wenn es Daten sind.</translation>
    </message>
    <message>
        <source>%1 was not copied, because of the rule &apos;%2&apos; in workload.runtime.exclude. Remove that rule, or name it as workload.dataset.root if it is data.</source>
        <translation>%1 wurde wegen der Regel „%2“ in workload.runtime.exclude nicht kopiert. Entfernen Sie diese Regel oder geben Sie es als workload.dataset.root an, wenn es Daten sind.</translation>
    </message>
    <message>
        <source>%1 was not copied, because %3 is a hidden folder. List it in workload.runtime.include.</source>
        <translation>%1 wurde nicht kopiert, weil %3 ein versteckter Ordner ist. Tragen Sie es in workload.runtime.include ein.</translation>
    </message>
    <message>
        <source>%1 was not copied, because %3 is a Python environment. Name that as the host&apos;s python, or list the file in workload.runtime.include.</source>
        <translation>%1 wurde nicht kopiert, weil %3 eine Python-Umgebung ist. Geben Sie diese als python des Hosts an oder tragen Sie die Datei in workload.runtime.include ein.</translation>
    </message>
    <message>
        <source>%1 was not copied, because %3 holds the files of runs. List it in workload.runtime.include.</source>
        <translation>%1 wurde nicht kopiert, weil %3 die Dateien von Läufen enthält. Tragen Sie es in workload.runtime.include ein.</translation>
    </message>
    <message>
        <source>%1 was not copied, because it is training.init_from. List it in workload.runtime.include.</source>
        <translation>%1 wurde nicht kopiert, weil es training.init_from ist. Tragen Sie es in workload.runtime.include ein.</translation>
    </message>
    <message>
        <source>%1 was not copied, because it can&apos;t be read. Check its permissions.</source>
        <translation>%1 wurde nicht kopiert, weil es nicht lesbar ist. Prüfen Sie die Zugriffsrechte.</translation>
    </message>
    <message>
        <source>%1 is a path of this machine, and an SSH host has only its copy of the project. Use a path within the project, or name it as workload.dataset.root and read PACELINE_DATA.</source>
        <translation>%1 ist ein Pfad dieses Rechners, und ein SSH-Host hat nur seine Kopie des Projekts. Verwenden Sie einen Pfad innerhalb des Projekts oder geben Sie ihn als workload.dataset.root an und lesen Sie PACELINE_DATA.</translation>
    </message>
    <message>
        <source>%1 lies outside %2, the folder that is copied. Put a folder that holds both first in workload.runtime.module_search_roots, or name it as workload.dataset.root and read PACELINE_DATA.</source>
        <translation>%1 liegt außerhalb von %2, dem Ordner, der kopiert wird. Setzen Sie einen Ordner, der beides enthält, an den Anfang von workload.runtime.module_search_roots oder geben Sie es als workload.dataset.root an und lesen Sie PACELINE_DATA.</translation>
    </message>
    <message>
        <source>%1 lies beside the script, but ranks work in a copy of %2. To work in the script&apos;s folder, put it first in workload.runtime.module_search_roots.</source>
        <translation>%1 liegt neben dem Skript, die Ränge arbeiten aber in einer Kopie von %2. Um im Ordner des Skripts zu arbeiten, setzen Sie ihn an den Anfang von workload.runtime.module_search_roots.</translation>
    </message>
    <message>
        <source>%1 %2</source>
        <translation>%1 %2</translation>
    </message>
    <message>
        <source>%1 was not copied, because it may hold credentials. Name it in workload.runtime.include, or pass its values in workload.runtime.forward_env.</source>
        <translation>%1 wurde nicht kopiert, weil die Datei Zugangsdaten enthalten kann. Nennen Sie sie in workload.runtime.include, oder übergeben Sie ihre Werte mit workload.runtime.forward_env.</translation>
    </message>
</context>
<context>
    <name>not_divisible</name>
    <message>
        <source>%1 is %2, which does not divide %3. Choose a divisor.</source>
        <translation>%1 ist %2 und damit kein Teiler von %3. Wählen Sie einen Teiler.</translation>
    </message>
    <message>
        <source>workload.fine_tune needs the whole model on each rank. Remove this section.</source>
        <translation>workload.fine_tune braucht auf jedem Rang das ganze Modell. Entfernen Sie diesen Abschnitt.</translation>
    </message>
</context>
<context>
    <name>not_enlisted</name>
    <message>
        <source>No host was added. %1</source>
        <translation>Es wurde kein Host hinzugefügt. %1</translation>
    </message>
</context>
<context>
    <name>not_fetched</name>
    <message>
        <source>The last checkpoint could not be brought from the host that wrote it. It may still be there: see &apos;paceline files&apos;.</source>
        <translation>Der letzte Checkpoint konnte nicht von dem Host geholt werden, der ihn geschrieben hat. Vielleicht liegt er noch dort: siehe &apos;paceline files&apos;.</translation>
    </message>
    <message>
        <source>%1 belongs to a run that has been moved or deleted, so its files may have no other copy. To remove them anyway, add --force.</source>
        <translation>%1 gehört zu einem Lauf, der verschoben oder gelöscht wurde; von seinen Dateien gibt es womöglich keine andere Kopie. Um sie dennoch zu entfernen, fügen Sie --force hinzu.</translation>
    </message>
    <message>
        <source>%1 has not been fetched. Get all such files with &apos;paceline fetch %2&apos;, or remove them with --force.</source>
        <translation>%1 wurde nicht geholt. Holen Sie alle solchen Dateien mit „paceline fetch %2“, oder entfernen Sie sie mit --force.</translation>
    </message>
</context>
<context>
    <name>not_finite</name>
    <message>
        <source>%1 is not finite after step %2, and was not saved. Lower training.lr.</source>
        <translation>%1 ist nach Schritt %2 nicht endlich und wurde nicht gespeichert. Senken Sie training.lr.</translation>
    </message>
    <message>
        <source>The weights overflowed by step %1. They were not averaged or saved. Lower training.lr or set ddp.max_grad_norm.</source>
        <translation>Die Gewichte sind spätestens bei Schritt %1 übergelaufen. Sie wurden weder gemittelt noch gespeichert. Senken Sie training.lr oder setzen Sie ddp.max_grad_norm.</translation>
    </message>
    <message>
        <source>The loss is not finite at step %1. Lower training.lr or set ddp.max_grad_norm, and check the data.</source>
        <translation>Der Verlust ist bei Schritt %1 nicht endlich. Senken Sie training.lr oder setzen Sie ddp.max_grad_norm, und prüfen Sie die Daten.</translation>
    </message>
    <message>
        <source>The gradient is not finite at step %1. Lower training.lr or set ddp.max_grad_norm, and check the data.</source>
        <translation>Der Gradient ist bei Schritt %1 nicht endlich. Senken Sie training.lr oder setzen Sie ddp.max_grad_norm, und prüfen Sie die Daten.</translation>
    </message>
    <message>
        <source>The buffer %1 is not finite after step %2, although the loss was. Look for huge values in the data.</source>
        <translation>Der Puffer %1 ist nach Schritt %2 nicht endlich, obwohl der Verlust es war. Suchen Sie in den Daten nach sehr großen Werten.</translation>
    </message>
</context>
<context>
    <name>not_in_turn</name>
    <message>
        <source>Under the interleaved schedule the %1 stages go to the %2 devices in turn, equally many each. Name them so, or use 1f1b.</source>
        <translation>Beim Schedule interleaved gehen die %1 Stufen reihum an die %2 Geräte, an jedes gleich viele. Geben Sie sie so an oder verwenden Sie 1f1b.</translation>
    </message>
</context>
<context>
    <name>not_published</name>
    <message>
        <source>The weights of step %1 were not published. %2</source>
        <translation>Die Gewichte von Schritt %1 wurden nicht veröffentlicht. %2</translation>
    </message>
</context>
<context>
    <name>not_running</name>
    <message>
        <source>The run isn&apos;t going on. Resume it with --set for this change.</source>
        <translation>Der Lauf ist nicht aktiv. Setzen Sie ihn für diese Änderung mit --set fort.</translation>
    </message>
</context>
<context>
    <name>not_saved</name>
    <message>
        <source>The ranks were ended before they had saved. Resuming goes on from the last checkpoint.</source>
        <translation>Die Ränge wurden beendet, bevor sie gespeichert hatten. Fortgesetzt wird ab dem letzten Checkpoint.</translation>
    </message>
    <message>
        <source>The script failed while it was stopping, so it may not have saved. %1</source>
        <translation>Das Skript ist beim Stoppen fehlgeschlagen und hat womöglich nicht gespeichert. %1</translation>
    </message>
    <message>
        <source>The script had not ended 30 seconds after SIGTERM, and was killed. It may not have saved.</source>
        <translation>Das Skript war 30 Sekunden nach SIGTERM nicht beendet und wurde abgebrochen. Es hat womöglich nicht gespeichert.</translation>
    </message>
</context>
<context>
    <name>not_text</name>
    <message>
        <source>This is not a text file. Give a run file in YAML or JSON.</source>
        <translation>Das ist keine Textdatei. Geben Sie eine Laufdatei in YAML oder JSON an.</translation>
    </message>
</context>
<context>
    <name>not_utf8</name>
    <message>
        <source>%1 contains null bytes, so it may be UTF-16 without a byte-order mark. Save it as UTF-8.</source>
        <translation>%1 enthält Nullbytes, ist also womöglich UTF-16 ohne Byte-Order-Mark. Speichern Sie die Datei als UTF-8.</translation>
    </message>
    <message>
        <source>%1: row %2 has the column name &apos;%3&apos;, which is not valid UTF-8. Save the file as UTF-8.</source>
        <translation>%1: Zeile %2 enthält den Spaltennamen „%3“, der kein gültiges UTF-8 ist. Speichern Sie die Datei als UTF-8.</translation>
    </message>
    <message>
        <source>%1: row %2 has &apos;%4&apos; in column %3, which is not valid UTF-8. Save the file as UTF-8.</source>
        <translation>%1: Zeile %2 enthält in Spalte %3 „%4“, was kein gültiges UTF-8 ist. Speichern Sie die Datei als UTF-8.</translation>
    </message>
    <message>
        <source>Line %1 is not valid UTF-8. Save the file as UTF-8.</source>
        <translation>Zeile %1 ist kein gültiges UTF-8. Speichern Sie die Datei als UTF-8.</translation>
    </message>
    <message>
        <source>Line %1 has a null byte, so the file may be UTF-16 without a byte-order mark. Save it as UTF-8.</source>
        <translation>Zeile %1 enthält ein Nullbyte, die Datei ist also womöglich UTF-16 ohne Byte-Order-Mark. Speichern Sie sie als UTF-8.</translation>
    </message>
</context>
<context>
    <name>not_whole</name>
    <message>
        <source>%1 holds fractions, where the model takes tokens or classes. Save them as integers.</source>
        <translation>%1 enthält Kommazahlen, wo das Modell Tokens oder Klassen erwartet. Speichern Sie sie als ganze Zahlen.</translation>
    </message>
    <message>
        <source>Must be a whole number, not &apos;%1&apos;.</source>
        <translation>Muss eine ganze Zahl sein, nicht „%1“.</translation>
    </message>
</context>
<context>
    <name>note_and_clear</name>
    <message>
        <source>Give a new note or --clear, not both.</source>
        <translation>Geben Sie eine neue Notiz oder --clear an, nicht beides.</translation>
    </message>
</context>
<context>
    <name>note_too_long</name>
    <message>
        <source>A note may have up to %1 characters, and this has %2. Shorten it.</source>
        <translation>Eine Notiz darf bis zu %1 Zeichen haben, diese hat %2. Kürzen Sie sie.</translation>
    </message>
</context>
<context>
    <name>notes_damaged</name>
    <message>
        <source>%1 is damaged. Mend it or remove it.</source>
        <translation>%1 ist beschädigt. Reparieren oder entfernen Sie die Datei.</translation>
    </message>
</context>
<context>
    <name>nothing_to_split</name>
    <message>
        <source>No layer can be split %1 ways. That takes a built-in linear layer or transformer_block whose sizes are multiples of %1.</source>
        <translation>Keine Schicht lässt sich in %1 Teile splitten. Dafür braucht es eine integrierte Schicht vom Typ linear oder transformer_block, deren Größen Vielfache von %1 sind.</translation>
    </message>
</context>
<context>
    <name>nothing_to_train</name>
    <message>
        <source>No layer has parameters to train. Add one, such as linear.</source>
        <translation>Keine Schicht hat trainierbare Parameter. Fügen Sie eine hinzu, etwa linear.</translation>
    </message>
</context>
<context>
    <name>nvidia_smi_failed</name>
    <message>
        <source>nvidia-smi failed: %1. Repair the driver, which after an update often takes a reboot.</source>
        <translation>nvidia-smi ist fehlgeschlagen: %1. Reparieren Sie den Treiber; nach einem Update hilft oft ein Neustart.</translation>
    </message>
    <message>
        <source>nvidia-smi failed: %1. Repair the driver, which after an update often takes a reboot. To train without a GPU, set the host&apos;s devices to cpu.</source>
        <translation>nvidia-smi ist fehlgeschlagen: %1. Reparieren Sie den Treiber; nach einem Update hilft oft ein Neustart. Um ohne GPU zu trainieren, setzen Sie devices des Hosts auf cpu.</translation>
    </message>
    <message>
        <source>nvidia-smi failed, so no build of PyTorch can be chosen: %1. Repair the driver. For a CPU build, set CUDA_VISIBLE_DEVICES to an empty text.</source>
        <translation>nvidia-smi ist fehlgeschlagen, daher lässt sich kein PyTorch-Build wählen: %1. Reparieren Sie den Treiber. Für einen CPU-Build setzen Sie CUDA_VISIBLE_DEVICES auf einen leeren Text.</translation>
    </message>
</context>
<context>
    <name>odd_space</name>
    <message>
        <source>This line has a non-breaking or invisible space, as text copied from a web page does. Use plain spaces.</source>
        <translation>Diese Zeile enthält ein geschütztes oder unsichtbares Leerzeichen, wie oft bei Text aus Webseiten. Verwenden Sie normale Leerzeichen.</translation>
    </message>
</context>
<context>
    <name>old_torch</name>
    <message>
        <source>%1 has PyTorch %2. Upgrade it to 2.8 or newer.</source>
        <translation>%1 hat PyTorch %2. Aktualisieren Sie es auf 2.8 oder neuer.</translation>
    </message>
</context>
<context>
    <name>on_this_machine</name>
    <message>
        <source>On this machine: %1</source>
        <translation>Auf diesem Rechner: %1</translation>
    </message>
</context>
<context>
    <name>one_workload</name>
    <message>
        <source>Give exactly one of model, fine_tune, runtime.workload_factory and script.</source>
        <translation>Geben Sie genau eines von model, fine_tune, runtime.workload_factory und script an.</translation>
    </message>
</context>
<context>
    <name>open_quote</name>
    <message>
        <source>The quote that opens here is never closed. Close it.</source>
        <translation>Das hier geöffnete Anführungszeichen wird nie geschlossen. Schließen Sie es.</translation>
    </message>
    <message>
        <source>The arguments have a quote that isn&apos;t closed. Close it.</source>
        <translation>In den Argumenten ist ein Anführungszeichen nicht geschlossen. Schließen Sie es.</translation>
    </message>
</context>
<context>
    <name>optimizer_afresh</name>
    <message>
        <source>The checkpoint has no state for the optimiser that the workload now builds, so that starts afresh.</source>
        <translation>Der Checkpoint enthält keinen Zustand für den Optimierer, den der Workload jetzt aufbaut, daher beginnt dieser von vorn.</translation>
    </message>
</context>
<context>
    <name>other_kind</name>
    <message>
        <source>%1 is there already, and is not what this command writes. Choose another name, or replace it with --force.</source>
        <translation>%1 existiert bereits und ist nicht von der Art, die dieser Befehl schreibt. Wählen Sie einen anderen Namen, oder ersetzen Sie die Datei mit --force.</translation>
    </message>
    <message>
        <source>The report&apos;s images would replace %1, which is not from a report. Choose another name, or move that file.</source>
        <translation>Die Bilder des Berichts würden %1 ersetzen, das nicht aus einem Bericht stammt. Wählen Sie einen anderen Namen, oder verschieben Sie diese Datei.</translation>
    </message>
    <message>
        <source>%1 holds files that no export wrote. Choose a new folder, or add --force to write into this one.</source>
        <translation>%1 enthält Dateien, die von keinem Export stammen. Wählen Sie einen neuen Ordner oder geben Sie --force an, um in diesen zu schreiben.</translation>
    </message>
    <message>
        <source>%1 in %2 is not as an export wrote it. Choose a new folder, or replace the file with --force.</source>
        <translation>%1 in %2 ist nicht so, wie ein Export die Datei geschrieben hat. Wählen Sie einen neuen Ordner oder ersetzen Sie die Datei mit --force.</translation>
    </message>
</context>
<context>
    <name>out_of_memory</name>
    <message>
        <source>Out of memory, even for a single sample. Use a smaller model or shorter samples, or divide the model under model_parallel. %1</source>
        <translation>Der Speicher reicht nicht einmal für ein einzelnes Beispiel. Nehmen Sie ein kleineres Modell oder kürzere Beispiele, oder teilen Sie das Modell unter model_parallel auf. %1</translation>
    </message>
    <message>
        <source>Paceline doesn&apos;t split the batch by itself, since that could change the result: %2. %1</source>
        <translation>Paceline teilt den Batch nicht von selbst, da das das Ergebnis ändern könnte: %2. %1</translation>
    </message>
    <message>
        <source>Out of memory. Use smaller batches, training.grad_accumulation or the host&apos;s max_batch_size, or divide the model under model_parallel. %1</source>
        <translation>Kein Speicher mehr. Nehmen Sie kleinere Batches, training.grad_accumulation oder max_batch_size des Hosts, oder teilen Sie das Modell unter model_parallel auf. %1</translation>
    </message>
    <message>
        <source>This rank has split its batch for lack of memory. In step %1 a test showed no difference, but now %2. Use a smaller batch, or accept the chunks by setting the host&apos;s max_batch_size to %3.</source>
        <translation>Dieser Rang hat seinen Batch aus Speichermangel aufgeteilt. In Schritt %1 zeigte ein Test keinen Unterschied, doch jetzt gilt: %2. Verwenden Sie einen kleineren Batch, oder nehmen Sie die Teilstücke in Kauf, indem Sie max_batch_size des Hosts auf %3 setzen.</translation>
    </message>
    <message>
        <source>Out of memory, even for a single sample. Use gradient checkpointing, shorter samples or a smaller model. %1</source>
        <translation>Der Speicher reicht nicht einmal für ein einzelnes Sample. Nehmen Sie Gradient Checkpointing, kürzere Samples oder ein kleineres Modell. %1</translation>
    </message>
    <message>
        <source>The export needs more memory than is free: %1.</source>
        <translation>Der Export braucht mehr Speicher, als frei ist: %1.</translation>
    </message>
</context>
<context>
    <name>outer_late</name>
    <message>
        <source>Under async the outer step comes a round late, and with much momentum training can diverge. Prefer cadence, or lower ddp.outer.momentum.</source>
        <translation>Unter async kommt der äußere Schritt eine Runde zu spät, und bei hohem Momentum kann das Training divergieren. Verwenden Sie besser cadence oder senken Sie ddp.outer.momentum.</translation>
    </message>
</context>
<context>
    <name>output_shape</name>
    <message>
        <source>The model gives %1 for a label of %2, which %3 cannot compare. For classes, end with flatten and a linear layer.</source>
        <translation>Das Modell liefert %1 für ein Label der Form %2, was %3 nicht vergleichen kann. Für Klassen schließen Sie mit flatten und einer linearen Schicht ab.</translation>
    </message>
</context>
<context>
    <name>outputs</name>
    <message>
        <source>What your code wrote on this machine is in %2 (files: %3, %4).</source>
        <translation>Was Ihr Code auf diesem Rechner geschrieben hat, liegt in %2 (Dateien: %3, %4).</translation>
    </message>
    <message>
        <source>What your code wrote on %1 is in %2 (files: %3, %4).</source>
        <translation>Was Ihr Code auf %1 geschrieben hat, liegt in %2 (Dateien: %3, %4).</translation>
    </message>
    <message>
        <source>Files that were written on %1 have not been fetched. To get them: paceline fetch %2</source>
        <translation>Dateien, die auf %1 geschrieben wurden, sind nicht geholt worden. So holen Sie sie: paceline fetch %2</translation>
    </message>
    <message>
        <source>%1 has had no SSH host, so all its files are in %2.</source>
        <translation>%1 hatte keinen SSH-Host, daher liegen alle seine Dateien in %2.</translation>
    </message>
    <message>
        <source>Fetching %2 from %1: %3%</source>
        <translation>%2 werden von %1 geholt: %3 %</translation>
    </message>
    <message>
        <source>No file has been written on %1.</source>
        <translation>Auf %1 wurde keine Datei geschrieben.</translation>
    </message>
    <message>
        <source>These files on %1 changed during the copy, or have no place here: %2. Fetch again, or copy them by hand.</source>
        <translation>Diese Dateien auf %1 haben sich beim Kopieren geändert oder haben hier keinen Platz: %2. Holen Sie sie erneut, oder kopieren Sie sie von Hand.</translation>
    </message>
    <message>
        <source>These files, %2, were left on %1, as they are past output.fetch_limit_mb or could not be copied: %3. To get them: paceline fetch %4</source>
        <translation>Diese Dateien, %2, blieben auf %1, weil sie output.fetch_limit_mb überschreiten oder sich nicht kopieren ließen: %3. So holen Sie sie: paceline fetch %4</translation>
    </message>
    <message>
        <source>Files that were fetched earlier are in %1.</source>
        <translation>Früher geholte Dateien liegen in %1.</translation>
    </message>
</context>
<context>
    <name>own_files_kept</name>
    <message>
        <source>The run has written these files itself, so it keeps its own in %2 and doesn&apos;t take the project&apos;s: %1. To use the project&apos;s, copy them there and resume.</source>
        <translation>Der Lauf hat diese Dateien selbst geschrieben, daher behält er seine eigenen in %2 und übernimmt die des Projekts nicht: %1. Um die des Projekts zu verwenden, kopieren Sie sie dorthin und setzen Sie fort.</translation>
    </message>
</context>
<context>
    <name>paceline::ActiveRuns</name>
    <message>
        <source>Progress</source>
        <translation>Fortschritt</translation>
    </message>
    <message>
        <source>step %1 of %2</source>
        <translation>Schritt %1 von %2</translation>
    </message>
    <message>
        <source>%1 more</source>
        <translation>%1 weitere</translation>
    </message>
    <message>
        <source>step %1</source>
        <translation>Schritt %1</translation>
    </message>
</context>
<context>
    <name>paceline::ChangeBar</name>
    <message>
        <source>Apply</source>
        <translation>Anwenden</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Abbrechen</translation>
    </message>
    <message>
        <source>Setting to change</source>
        <translation>Zu ändernde Einstellung</translation>
    </message>
    <message>
        <source>New value</source>
        <translation>Neuer Wert</translation>
    </message>
    <message>
        <source>%1. Give %2.</source>
        <translation>%1. Erwartet wird %2.</translation>
    </message>
    <message>
        <source>Give a new value.</source>
        <translation>Geben Sie einen neuen Wert an.</translation>
    </message>
    <message>
        <source>Checking…</source>
        <translation>Wird geprüft…</translation>
    </message>
    <message>
        <source>The run resumes from its last checkpoint, with this change.</source>
        <translation>Der Lauf wird mit dieser Änderung ab seinem letzten Checkpoint fortgesetzt.</translation>
    </message>
</context>
<context>
    <name>paceline::ChartBuilder</name>
    <message>
        <source>cut off, peak %1</source>
        <translation>abgeschnitten, Spitze %1</translation>
    </message>
    <message>
        <source>log scale</source>
        <translation>log. Skala</translation>
    </message>
    <message>
        <source>smoothing %1</source>
        <translation>Glättung %1</translation>
    </message>
    <message>
        <source>dots: validation</source>
        <translation>Punkte: Validierung</translation>
    </message>
    <message>
        <source>threshold</source>
        <translation>Schwelle</translation>
    </message>
    <message>
        <source>target</source>
        <translation>Ziel</translation>
    </message>
    <message>
        <source>local steps held</source>
        <translation>lokale Schritte gehalten</translation>
    </message>
    <message>
        <source>over twice the threshold</source>
        <translation>über der doppelten Schwelle</translation>
    </message>
    <message>
        <source>One rank has nothing to diverge from.</source>
        <translation>Bei nur einem Rang gibt es keine Divergenz.</translation>
    </message>
    <message>
        <source>One replica has nothing to diverge from.</source>
        <translation>Bei nur einem Replikat gibt es keine Divergenz.</translation>
    </message>
    <message>
        <source>The replicas are equal.</source>
        <translation>Die Replikate sind gleich.</translation>
    </message>
    <message>
        <source>There is nothing to show in this range.</source>
        <translation>In diesem Bereich gibt es nichts zu zeigen.</translation>
    </message>
    <message>
        <source>Waiting for the first steps.</source>
        <translation>Warten auf die ersten Schritte.</translation>
    </message>
    <message>
        <source>No rank of this run is on a GPU.</source>
        <translation>Kein Rang dieses Laufs nutzt eine GPU.</translation>
    </message>
    <message>
        <source>Nothing was recorded.</source>
        <translation>Es wurde nichts aufgezeichnet.</translation>
    </message>
    <message>
        <source>Nothing has been recorded yet.</source>
        <translation>Es wurde noch nichts aufgezeichnet.</translation>
    </message>
    <message>
        <source>weights</source>
        <translation>Gewichte</translation>
    </message>
    <message>
        <source>gradients</source>
        <translation>Gradienten</translation>
    </message>
    <message>
        <source>samples/s per rank</source>
        <translation>Samples/s pro Rang</translation>
    </message>
    <message>
        <source>samples/s; grey is the total</source>
        <translation>Samples/s; grau ist die Summe</translation>
    </message>
    <message>
        <source>median and range</source>
        <translation>Median und Spanne</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1: %2</translation>
    </message>
    <message>
        <source>A value here is not finite.</source>
        <translation>Ein Wert hier ist nicht endlich.</translation>
    </message>
    <message>
        <source>Step %1</source>
        <translation>Schritt %1</translation>
    </message>
    <message>
        <source>After %1</source>
        <translation>Nach %1</translation>
    </message>
    <message>
        <source>%1 samples</source>
        <translation>%1 Samples</translation>
    </message>
    <message>
        <source>%1: %2, from %3 to %4</source>
        <translation>%1: %2, von %3 bis %4</translation>
    </message>
    <message>
        <source>%1: %2, smoothed %3</source>
        <translation>%1: %2, geglättet %3</translation>
    </message>
    <message>
        <source>NVML has not reported this value.</source>
        <translation>NVML hat diesen Wert nicht geliefert.</translation>
    </message>
    <message>
        <source>tokens/s per rank</source>
        <translation>Tokens/s pro Rang</translation>
    </message>
    <message>
        <source>tokens/s; grey is the total</source>
        <translation>Tokens/s; grau ist die Summe</translation>
    </message>
</context>
<context>
    <name>paceline::ChartCard</name>
    <message>
        <source>Show another chart here</source>
        <translation>Hier ein anderes Diagramm zeigen</translation>
    </message>
    <message>
        <source>Log scale</source>
        <translation>Log. Skala</translation>
    </message>
    <message>
        <source>No smoothing</source>
        <translation>Keine Glättung</translation>
    </message>
    <message>
        <source>Smoothing %1</source>
        <translation>Glättung %1</translation>
    </message>
    <message>
        <source>Scale, smoothing and saving</source>
        <translation>Skala, Glättung und Speichern</translation>
    </message>
    <message>
        <source>Save as PNG, SVG or PDF…</source>
        <translation>Als PNG, SVG oder PDF speichern…</translation>
    </message>
</context>
<context>
    <name>paceline::ChartKinds</name>
    <message>
        <source>Throughput</source>
        <translation>Durchsatz</translation>
    </message>
    <message>
        <source>samples/s</source>
        <translation>Samples/s</translation>
    </message>
    <message>
        <source>Total throughput</source>
        <translation>Gesamtdurchsatz</translation>
    </message>
    <message>
        <source>Loss</source>
        <translation>Loss</translation>
    </message>
    <message>
        <source>Divergence</source>
        <translation>Divergenz</translation>
    </message>
    <message>
        <source>Validation accuracy</source>
        <translation>Val.-Genauigkeit</translation>
    </message>
    <message>
        <source>Learning rate</source>
        <translation>Lernrate</translation>
    </message>
    <message>
        <source>Gradient norm</source>
        <translation>Gradientennorm</translation>
    </message>
    <message>
        <source>before clipping</source>
        <translation>vor dem Clipping</translation>
    </message>
    <message>
        <source>Shares</source>
        <translation>Anteile</translation>
    </message>
    <message>
        <source>Overhead</source>
        <translation>Overhead</translation>
    </message>
    <message>
        <source>averaging time over training time</source>
        <translation>Mittelungszeit durch Trainingszeit</translation>
    </message>
    <message>
        <source>Waiting</source>
        <translation>Warten</translation>
    </message>
    <message>
        <source>of each rank&apos;s time</source>
        <translation>Zeitanteil pro Rang</translation>
    </message>
    <message>
        <source>CPU</source>
        <translation>CPU</translation>
    </message>
    <message>
        <source>by host</source>
        <translation>nach Host</translation>
    </message>
    <message>
        <source>Memory</source>
        <translation>Speicher</translation>
    </message>
    <message>
        <source>Network</source>
        <translation>Netzwerk</translation>
    </message>
    <message>
        <source>bytes/s, in and out, without loopback</source>
        <translation>Bytes/s, ein- und ausgehend, ohne Loopback</translation>
    </message>
    <message>
        <source>GPU use</source>
        <translation>GPU-Last</translation>
    </message>
    <message>
        <source>GPU memory</source>
        <translation>GPU-Speicher</translation>
    </message>
    <message>
        <source>GPU power</source>
        <translation>GPU-Leistung</translation>
    </message>
    <message>
        <source>watts</source>
        <translation>Watt</translation>
    </message>
    <message>
        <source>GPU temperature</source>
        <translation>GPU-Temperatur</translation>
    </message>
    <message>
        <source>°C</source>
        <translation>°C</translation>
    </message>
    <message>
        <source>Training</source>
        <translation>Training</translation>
    </message>
    <message>
        <source>Averaging</source>
        <translation>Mittelung</translation>
    </message>
    <message>
        <source>Metrics</source>
        <translation>Metriken</translation>
    </message>
    <message>
        <source>Machines</source>
        <translation>Rechner</translation>
    </message>
    <message>
        <source>GPUs</source>
        <translation>GPUs</translation>
    </message>
    <message>
        <source>Local steps</source>
        <translation>Lokale Schritte</translation>
    </message>
    <message>
        <source>batches per round on the slowest rank</source>
        <translation>Batches pro Runde auf dem langsamsten Rang</translation>
    </message>
    <message>
        <source>Token throughput</source>
        <translation>Token-Durchsatz</translation>
    </message>
    <message>
        <source>tokens/s</source>
        <translation>Tokens/s</translation>
    </message>
    <message>
        <source>of the work</source>
        <translation>der Arbeit</translation>
    </message>
</context>
<context>
    <name>paceline::ChartRow</name>
    <message>
        <source>Whole run</source>
        <translation>Ganzer Lauf</translation>
    </message>
    <message>
        <source>Which charts are shown</source>
        <translation>Welche Diagramme gezeigt werden</translation>
    </message>
    <message>
        <source>What the x axis counts</source>
        <translation>Was die x-Achse zählt</translation>
    </message>
    <message>
        <source>By step</source>
        <translation>Nach Schritt</translation>
    </message>
    <message>
        <source>By time</source>
        <translation>Nach Zeit</translation>
    </message>
    <message>
        <source>By samples</source>
        <translation>Nach Samples</translation>
    </message>
    <message>
        <source>This is the whole run. Scroll over a chart to zoom, and drag to pan.</source>
        <translation>Das ist der ganze Lauf. Über einem Diagramm scrollen zum Zoomen, ziehen zum Verschieben.</translation>
    </message>
</context>
<context>
    <name>paceline::Cli</name>
    <message>
        <source>Changes a setting, such as training.lr=0.01; may be repeated</source>
        <translation>Ändert eine Einstellung, etwa training.lr=0.01; mehrfach möglich</translation>
    </message>
    <message>
        <source>Installs the workload&apos;s missing requirements into Paceline&apos;s folder on each host</source>
        <translation>Installiert fehlende Pakete des Workloads in den Paceline-Ordner jedes Hosts</translation>
    </message>
    <message>
        <source>A run file, in YAML or JSON</source>
        <translation>Eine Laufdatei in YAML oder JSON</translation>
    </message>
    <message>
        <source>A run&apos;s directory, or its name in &apos;paceline list&apos;</source>
        <translation>Das Verzeichnis eines Laufs oder sein Name in &apos;paceline list&apos;</translation>
    </message>
    <message>
        <source>HOST</source>
        <translation>HOST</translation>
    </message>
    <message>
        <source>CHECK</source>
        <translation>PRÜFUNG</translation>
    </message>
    <message>
        <source>RESULT</source>
        <translation>ERGEBNIS</translation>
    </message>
    <message>
        <source>(all)</source>
        <translation>(alle)</translation>
    </message>
    <message>
        <source>
The end of the rank&apos;s log on %1:
%2</source>
        <translation>
Das Ende des Logs des Rangs auf %1:
%2</translation>
    </message>
    <message>
        <source>PREDICTED</source>
        <translation>PROGNOSE</translation>
    </message>
    <message>
        <source>SAMPLES/S</source>
        <translation>SAMPLES/S</translation>
    </message>
    <message>
        <source>these settings</source>
        <translation>diese Einstellungen</translation>
    </message>
    <message>
        <source>The check passed.</source>
        <translation>Die Prüfung war erfolgreich.</translation>
    </message>
    <message>
        <source>The check failed. What depends on the failures was not checked.</source>
        <translation>Die Prüfung ist fehlgeschlagen. Was von den Fehlern abhängt, wurde nicht geprüft.</translation>
    </message>
    <message>
        <source>Prints JSON</source>
        <translation>Gibt JSON aus</translation>
    </message>
    <message>
        <source>Writes a new run file with a run&apos;s settings, and prints its path.</source>
        <translation>Schreibt eine neue Laufdatei mit den Einstellungen eines Laufs und gibt ihren Pfad aus.</translation>
    </message>
    <message>
        <source>Run</source>
        <translation>Lauf</translation>
    </message>
    <message>
        <source>* is the best of the finished runs.</source>
        <translation>* ist der beste der fertigen Läufe.</translation>
    </message>
    <message>
        <source>The runs have the same settings.</source>
        <translation>Die Läufe haben dieselben Einstellungen.</translation>
    </message>
    <message>
        <source>Shows how runs differ in their settings and outcomes.</source>
        <translation>Zeigt, wie sich Läufe in Einstellungen und Ergebnissen unterscheiden.</translation>
    </message>
    <message>
        <source>Delete all of the above for good, with checkpoints and weights? [y/N] </source>
        <translation>Alles oben Genannte endgültig löschen, samt Checkpoints und Gewichten? [y/N] </translation>
    </message>
    <message>
        <source>Nothing was deleted.</source>
        <translation>Es wurde nichts gelöscht.</translation>
    </message>
    <message>
        <source>Deleted %1</source>
        <translation>%1 wurde gelöscht</translation>
    </message>
    <message>
        <source>The file to write</source>
        <translation>Die Zieldatei</translation>
    </message>
    <message>
        <source>Wrote %1</source>
        <translation>%1 wurde geschrieben</translation>
    </message>
    <message>
        <source>NAME</source>
        <translation>NAME</translation>
    </message>
    <message>
        <source>SIZE</source>
        <translation>GRÖSSE</translation>
    </message>
    <message>
        <source>LAST USED</source>
        <translation>ZULETZT GENUTZT</translation>
    </message>
    <message>
        <source>RUN</source>
        <translation>LAUF</translation>
    </message>
    <message>
        <source>in use</source>
        <translation>in Gebrauch</translation>
    </message>
    <message>
        <source>In %1:</source>
        <translation>In %1:</translation>
    </message>
    <message>
        <source>Removed %1</source>
        <translation>%1 wurde entfernt</translation>
    </message>
    <message>
        <source>Writes the settings of a flodl manifest, or the hosts of a hostfile, into a run file.</source>
        <translation>Schreibt die Einstellungen eines flodl-Manifests oder die Hosts eines Hostfiles in eine Laufdatei.</translation>
    </message>
    <message>
        <source>A flodl manifest, or a DeepSpeed or MPI hostfile</source>
        <translation>Ein flodl-Manifest oder ein DeepSpeed- oder MPI-Hostfile</translation>
    </message>
    <message>
        <source>STATE</source>
        <translation>STATUS</translation>
    </message>
    <message>
        <source>STEP</source>
        <translation>SCHRITT</translation>
    </message>
    <message>
        <source>STARTED</source>
        <translation>GESTARTET</translation>
    </message>
    <message>
        <source>DIRECTORY</source>
        <translation>VERZEICHNIS</translation>
    </message>
    <message>
        <source>POLICY</source>
        <translation>STRATEGIE</translation>
    </message>
    <message>
        <source>LOSS</source>
        <translation>LOSS</translation>
    </message>
    <message>
        <source>TAGS</source>
        <translation>TAGS</translation>
    </message>
    <message>
        <source>Lists your runs, newest first.</source>
        <translation>Listet Ihre Läufe auf, die neuesten zuerst.</translation>
    </message>
    <message>
        <source>Only the runs with this workload_id</source>
        <translation>Nur die Läufe mit dieser workload_id</translation>
    </message>
    <message>
        <source>Only the runs with this tag</source>
        <translation>Nur Läufe mit diesem Tag</translation>
    </message>
    <message>
        <source>There are no runs yet. Start one with &apos;paceline run FILE&apos;.</source>
        <translation>Es gibt noch keine Läufe. Starten Sie einen mit &apos;paceline run FILE&apos;.</translation>
    </message>
    <message>
        <source>No run matches. &apos;paceline list&apos; alone shows them all.</source>
        <translation>Kein Lauf passt. &apos;paceline list&apos; ohne Zusatz zeigt alle.</translation>
    </message>
    <message>
        <source>Only this rank&apos;s log</source>
        <translation>Nur das Log dieses Rangs</translation>
    </message>
    <message>
        <source>[attempt %1, rank %2] </source>
        <translation>[Versuch %1, Rang %2] </translation>
    </message>
    <message>
        <source>[rank %1] </source>
        <translation>[Rang %1] </translation>
    </message>
    <message>
        <source>No rank has started. &apos;paceline status %1&apos; says why.</source>
        <translation>Kein Rang wurde gestartet. &apos;paceline status %1&apos; nennt den Grund.</translation>
    </message>
    <message>
        <source>Trains a PyTorch model on local and SSH hosts.</source>
        <translation>Trainiert ein PyTorch-Modell lokal und auf SSH-Hosts.</translation>
    </message>
    <message>
        <source>There is no command &apos;%1&apos; in this release. See &apos;paceline --help&apos;.</source>
        <translation>In dieser Version gibt es keinen Befehl &apos;%1&apos;. Siehe &apos;paceline --help&apos;.</translation>
    </message>
    <message>
        <source>There is no command &apos;%1&apos;. Did you mean %2?</source>
        <translation>Es gibt keinen Befehl &apos;%1&apos;. Meinten Sie %2?</translation>
    </message>
    <message>
        <source>Adds or removes a run&apos;s tags, and prints them.</source>
        <translation>Fügt einem Lauf Tags hinzu oder entfernt sie, und gibt seine Tags aus.</translation>
    </message>
    <message>
        <source>Tags to add</source>
        <translation>Hinzuzufügende Tags</translation>
    </message>
    <message>
        <source>Removes that tag; may be repeated</source>
        <translation>Entfernt dieses Tag; mehrfach möglich</translation>
    </message>
    <message>
        <source>Prints a run&apos;s note, or replaces it.</source>
        <translation>Gibt die Notiz eines Laufs aus oder ersetzt sie.</translation>
    </message>
    <message>
        <source>The new note, in quotes</source>
        <translation>Die neue Notiz, in Anführungszeichen</translation>
    </message>
    <message>
        <source>Removes the note</source>
        <translation>Entfernt die Notiz</translation>
    </message>
    <message>
        <source>An SSH alias or user@host:port, in place of this machine</source>
        <translation>Ein SSH-Alias oder user@host:port statt dieses Rechners</translation>
    </message>
    <message>
        <source>A file to use in place of your own SSH configuration</source>
        <translation>Eine Datei, die statt Ihrer eigenen SSH-Konfiguration verwendet wird</translation>
    </message>
    <message>
        <source>Add --measure to time them now, and to predict the speed.</source>
        <translation>Mit --measure werden sie jetzt gemessen und die Geschwindigkeit wird prognostiziert.</translation>
    </message>
    <message>
        <source>The measurement was stopped.</source>
        <translation>Die Messung wurde abgebrochen.</translation>
    </message>
    <message>
        <source>Prints the whole execution plan as JSON</source>
        <translation>Gibt den ganzen Ausführungsplan als JSON aus</translation>
    </message>
    <message>
        <source>Only the hosts can tell the layers or the devices, so they are measured.</source>
        <translation>Die Schichten oder Geräte lassen sich nur auf den Hosts ermitteln, daher werden sie gemessen.</translation>
    </message>
    <message>
        <source>Trained on %1 samples in %2, at %3 samples/s</source>
        <translation>%1 Samples in %2 trainiert, mit %3 Samples/s</translation>
    </message>
    <message>
        <source>To go on: paceline resume %1</source>
        <translation>Zum Fortsetzen: paceline resume %1</translation>
    </message>
    <message>
        <source>step %1</source>
        <translation>Schritt %1</translation>
    </message>
    <message>
        <source>loss %1</source>
        <translation>Loss %1</translation>
    </message>
    <message>
        <source>no progress for %1</source>
        <translation>seit %1 kein Fortschritt</translation>
    </message>
    <message>
        <source>%1 samples/s</source>
        <translation>%1 Samples/s</translation>
    </message>
    <message>
        <source>epoch %1/%2</source>
        <translation>Epoche %1/%2</translation>
    </message>
    <message>
        <source>ETA %1</source>
        <translation>noch %1</translation>
    </message>
    <message>
        <source>Diagnosis:</source>
        <translation>Diagnose:</translation>
    </message>
    <message>
        <source>The end of rank %1&apos;s log:</source>
        <translation>Das Ende des Logs von Rang %1:</translation>
    </message>
    <message>
        <source>The run failed. %1</source>
        <translation>Der Lauf ist gescheitert. %1</translation>
    </message>
    <message>
        <source>The run goes on. To stop it: paceline stop %1</source>
        <translation>Der Lauf geht weiter. Zum Stoppen: paceline stop %1</translation>
    </message>
    <message>
        <source>Saving and stopping. Press Ctrl-C again to stop without saving.</source>
        <translation>Es wird gespeichert und gestoppt. Drücken Sie erneut Ctrl-C, um ohne Speichern zu stoppen.</translation>
    </message>
    <message>
        <source>Stopping without saving.</source>
        <translation>Es wird ohne Speichern gestoppt.</translation>
    </message>
    <message>
        <source>The run&apos;s supervisor keeps ending. See %1.</source>
        <translation>Der Supervisor des Laufs bricht immer wieder ab. Siehe %1.</translation>
    </message>
    <message>
        <source>Run directory: %1</source>
        <translation>Laufverzeichnis: %1</translation>
    </message>
    <message>
        <source>That was refused. </source>
        <translation>Das wurde abgelehnt. </translation>
    </message>
    <message>
        <source>The login to %1 waits for an answer. To give it, run &apos;paceline watch %2&apos; in a terminal.</source>
        <translation>Die Anmeldung bei %1 wartet auf eine Antwort. Führen Sie dazu &apos;paceline watch %2&apos; in einem Terminal aus.</translation>
    </message>
    <message>
        <source>%1 is waiting in the queue.</source>
        <translation>%1 steht in der Warteschlange.</translation>
    </message>
    <message>
        <source>%1 is still running.</source>
        <translation>%1 läuft noch.</translation>
    </message>
    <message>
        <source>%1 is still running, so this follows it.</source>
        <translation>%1 läuft noch und wird daher verfolgt.</translation>
    </message>
    <message>
        <source>%1 has finished. To train it further, add --set training.epochs=N.</source>
        <translation>%1 ist abgeschlossen. Um weiter zu trainieren, ergänzen Sie --set training.epochs=N.</translation>
    </message>
    <message>
        <source>The run&apos;s directory; by default a new one in output.dir</source>
        <translation>Das Verzeichnis des Laufs; standardmäßig ein neues in output.dir</translation>
    </message>
    <message>
        <source>Runs&apos; directories, or their names in &apos;paceline list&apos;</source>
        <translation>Laufverzeichnisse oder die Namen der Läufe in &apos;paceline list&apos;</translation>
    </message>
    <message>
        <source>PyTorch %1 and its engine are ready: %2</source>
        <translation>PyTorch %1 und seine Engine sind bereit: %2</translation>
    </message>
    <message>
        <source>PYTORCH</source>
        <translation>PYTORCH</translation>
    </message>
    <message>
        <source>PYTHON</source>
        <translation>PYTHON</translation>
    </message>
    <message>
        <source>No PyTorch was found in the usual places. Set the host&apos;s python, or use install.</source>
        <translation>An den üblichen Orten wurde kein PyTorch gefunden. Setzen Sie python des Hosts oder verwenden Sie install.</translation>
    </message>
    <message>
        <source>With install: an interpreter that has PyTorch already</source>
        <translation>Mit install: ein Interpreter, der PyTorch bereits hat</translation>
    </message>
    <message>
        <source>validation loss %1, accuracy %2</source>
        <translation>Validierungs-Loss %1, Genauigkeit %2</translation>
    </message>
    <message>
        <source>RANK</source>
        <translation>RANG</translation>
    </message>
    <message>
        <source>DEVICE</source>
        <translation>GERÄT</translation>
    </message>
    <message>
        <source>PID</source>
        <translation>PID</translation>
    </message>
    <message>
        <source>SHARE</source>
        <translation>ANTEIL</translation>
    </message>
    <message>
        <source>WAITING</source>
        <translation>WARTEN</translation>
    </message>
    <message>
        <source>The ranks are idle for %1 of the time; %2 was predicted.</source>
        <translation>Die Ränge sind %1 der Zeit im Leerlauf; die Prognose war %2.</translation>
    </message>
    <message>
        <source>In attempt %1: %2</source>
        <translation>In Versuch %1: %2</translation>
    </message>
    <message>
        <source>Over by now: %1</source>
        <translation>Inzwischen vorbei: %1</translation>
    </message>
    <message>
        <source>%1: taken out of the queue</source>
        <translation>%1: aus der Warteschlange genommen</translation>
    </message>
    <message>
        <source>%1: %2 at step %3</source>
        <translation>%1: %2 bei Schritt %3</translation>
    </message>
    <message>
        <source>Ends the ranks without waiting for them to save</source>
        <translation>Beendet die Ränge, ohne auf das Speichern zu warten</translation>
    </message>
    <message>
        <source>%1: failed. %2</source>
        <translation>%1: gescheitert. %2</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1: %2</translation>
    </message>
    <message>
        <source>Saving and stopping, and cancelling the queued runs. Press Ctrl-C again to leave.</source>
        <translation>Es wird gespeichert und gestoppt; eingereihte Läufe werden abgebrochen. Drücken Sie zum Verlassen erneut Ctrl-C.</translation>
    </message>
    <message>
        <source>A setting and its values; may be repeated</source>
        <translation>Eine Einstellung und ihre Werte; mehrfach möglich</translation>
    </message>
    <message>
        <source>With %1: %2</source>
        <translation>Mit %1: %2</translation>
    </message>
    <message>
        <source>Nothing was queued.</source>
        <translation>Es wurde nichts eingereiht.</translation>
    </message>
    <message>
        <source>Runs queued: %1. To compare them at any time: paceline compare --tag %2</source>
        <translation>Eingereihte Läufe: %1. Jederzeit vergleichen mit: paceline compare --tag %2</translation>
    </message>
    <message>
        <source>Reports every problem of a run file. No host is contacted.</source>
        <translation>Meldet alle Probleme einer Laufdatei. Kein Host wird kontaktiert.</translation>
    </message>
    <message>
        <source>Prints the problems and the resolved settings as JSON</source>
        <translation>Gibt die Probleme und die aufgelösten Einstellungen als JSON aus</translation>
    </message>
    <message>
        <source>%1 is valid. Its model has %2 parameters.</source>
        <translation>%1 ist gültig. Das Modell hat %2 Parameter.</translation>
    </message>
    <message>
        <source>%1 is valid.</source>
        <translation>%1 ist gültig.</translation>
    </message>
    <message>
        <source>The script decides these for itself: %1. Paceline starts and watches it.</source>
        <translation>Das Skript entscheidet selbst über: %1. Paceline startet und überwacht es.</translation>
    </message>
    <message>
        <source>Makes the y axis logarithmic</source>
        <translation>Macht die y-Achse logarithmisch</translation>
    </message>
    <message>
        <source>The file to write, ending in .png, .svg or .pdf</source>
        <translation>Die Zieldatei, mit der Endung .png, .svg oder .pdf</translation>
    </message>
    <message>
        <source>The chart shows the first %1 of the %2 runs.</source>
        <translation>Das Diagramm zeigt die ersten %1 der %2 Läufe.</translation>
    </message>
    <message>
        <source>Trains a small net on three CPU ranks of this machine, and writes its report.</source>
        <translation>Trainiert ein kleines Netz auf drei CPU-Rängen dieses Rechners und schreibt den Bericht dazu.</translation>
    </message>
    <message>
        <source>The demo needs Fashion-MNIST. Install the package dataset-fashion-mnist, or name a folder that has its files: --set workload.dataset.root=FOLDER</source>
        <translation>Die Demo braucht Fashion-MNIST. Installieren Sie das Paket dataset-fashion-mnist oder geben Sie einen Ordner mit dessen Dateien an: --set workload.dataset.root=FOLDER</translation>
    </message>
    <message>
        <source>Run file: %1</source>
        <translation>Laufdatei: %1</translation>
    </message>
    <message>
        <source>Writes a run&apos;s metrics, timeline or weights for other tools.</source>
        <translation>Schreibt die Metriken, die Zeitleiste oder die Gewichte eines Laufs für andere Werkzeuge.</translation>
    </message>
    <message>
        <source>Only these steps, such as 100-200 or 5000-</source>
        <translation>Nur diese Schritte, etwa 100-200 oder 5000-</translation>
    </message>
    <message>
        <source>Writes the report of a run, or a comparison of several, as HTML, PDF or Markdown.</source>
        <translation>Schreibt den Bericht eines Laufs oder einen Vergleich mehrerer Läufe als HTML, PDF oder Markdown.</translation>
    </message>
    <message>
        <source>The file to write, ending in .html, .pdf or .md</source>
        <translation>Die Zieldatei, mit der Endung .html, .pdf oder .md</translation>
    </message>
    <message>
        <source>Prints the JSON Schema of run files, for editors.</source>
        <translation>Gibt das JSON-Schema der Laufdateien aus, für Editoren.</translation>
    </message>
    <message>
        <source>Copies the files that a run&apos;s code has written on SSH hosts into the run&apos;s directory.</source>
        <translation>Kopiert die Dateien, die der Code eines Laufs auf SSH-Hosts geschrieben hat, in das Verzeichnis des Laufs.</translation>
    </message>
    <message>
        <source>Weights are kept of these steps: %1.</source>
        <translation>Von diesen Schritten sind Gewichte vorhanden: %1.</translation>
    </message>
    <message>
        <source>Keeps the code that the run last trained with</source>
        <translation>Behält den Code, mit dem der Lauf zuletzt trainiert hat</translation>
    </message>
    <message>
        <source>Also removes a run&apos;s files that have not been fetched</source>
        <translation>Entfernt auch Dateien eines Laufs, die nicht geholt wurden</translation>
    </message>
    <message>
        <source>loss %2 (optimiser %1)</source>
        <translation>Loss %2 (Optimierer %1)</translation>
    </message>
    <message>
        <source>Saves a chart of one run, or of several overlaid, as PNG, SVG or PDF.</source>
        <translation>Speichert ein Diagramm eines Laufs oder mehrerer überlagerter Läufe als PNG, SVG oder PDF.</translation>
    </message>
    <message>
        <source>The metric to draw, or timeline; by default loss</source>
        <translation>Die zu zeichnende Metrik oder timeline; standardmäßig loss</translation>
    </message>
    <message>
        <source>The x axis: step, time or samples; by default step</source>
        <translation>Die x-Achse: step, time oder samples; standardmäßig step</translation>
    </message>
    <message>
        <source>LOCAL STEPS</source>
        <translation>LOKALE SCHRITTE</translation>
    </message>
    <message>
        <source>Runs a short trial of a run file on its hosts, and predicts its speed under each policy.</source>
        <translation>Führt einen kurzen Probelauf einer Laufdatei auf ihren Hosts aus und prognostiziert die Geschwindigkeit für jede Strategie.</translation>
    </message>
    <message>
        <source>The file to write; by default a new one beside the original run file</source>
        <translation>Die Zieldatei; standardmäßig eine neue neben der ursprünglichen Laufdatei</translation>
    </message>
    <message>
        <source>Deletes the directories of runs that have ended, after asking for confirmation.</source>
        <translation>Löscht nach Rückfrage die Verzeichnisse beendeter Läufe.</translation>
    </message>
    <message>
        <source>Deletes without asking</source>
        <translation>Löscht ohne Rückfrage</translation>
    </message>
    <message>
        <source>Lists or removes the files that runs have left on a host.</source>
        <translation>Listet oder entfernt die Dateien, die Läufe auf einem Host hinterlassen haben.</translation>
    </message>
    <message>
        <source>Removes the listed entry with this name; may be repeated</source>
        <translation>Entfernt den aufgelisteten Eintrag mit diesem Namen; mehrfach möglich</translation>
    </message>
    <message>
        <source>The run file to write. If it exists, its other settings are kept</source>
        <translation>Die zu schreibende Laufdatei. Gibt es sie schon, bleiben ihre übrigen Einstellungen erhalten</translation>
    </message>
    <message>
        <source>One of the manifest&apos;s commands, whose settings then take precedence</source>
        <translation>Einer der Befehle des Manifests, dessen Einstellungen dann Vorrang haben</translation>
    </message>
    <message>
        <source>Only the runs that have all of these words in their name, state, tags or note</source>
        <translation>Nur die Läufe, die all diese Wörter in Name, Status, Tags oder Notiz haben</translation>
    </message>
    <message>
        <source>Sorts by started, name, state, steps, policy, loss, speed or tags; by default started</source>
        <translation>Sortiert nach started, name, state, steps, policy, loss, speed oder tags; standardmäßig nach started</translation>
    </message>
    <message>
        <source>Prints what the ranks have written to standard output and standard error.</source>
        <translation>Zeigt, was die Ränge auf die Standardausgabe und die Standardfehlerausgabe geschrieben haben.</translation>
    </message>
    <message>
        <source>Changes the settings of a run while it is training.</source>
        <translation>Ändert die Einstellungen eines Laufs, während er trainiert.</translation>
    </message>
    <message>
        <source>Only says whether the change is hot, warm or cold, and applies nothing</source>
        <translation>Sagt nur, ob die Änderung hot, warm oder cold ist, und wendet nichts an</translation>
    </message>
    <message>
        <source>Forces a restart from a checkpoint (warm) or a new run (cold), even if the change needs neither</source>
        <translation>Erzwingt einen Neustart ab einem Checkpoint (warm) oder einen neuen Lauf (cold), auch wenn die Änderung keines von beiden braucht</translation>
    </message>
    <message>
        <source>Prints the model-parallel plan: where each layer runs, each rank&apos;s memory, and the predicted idle time.</source>
        <translation>Zeigt den modellparallelen Plan: wo jede Schicht läuft, den Speicher jedes Rangs und die prognostizierte Leerlaufzeit.</translation>
    </message>
    <message>
        <source>Profiles the layers on the hosts, and predicts the speed</source>
        <translation>Misst die Laufzeit der Schichten auf den Hosts und prognostiziert die Geschwindigkeit</translation>
    </message>
    <message>
        <source>Resumes a run from its newest valid checkpoint, with the project&apos;s current code.</source>
        <translation>Setzt einen Lauf ab seinem neuesten gültigen Checkpoint fort, mit dem aktuellen Code des Projekts.</translation>
    </message>
    <message>
        <source>Resumes even if the data has changed since the run last trained</source>
        <translation>Setzt auch dann fort, wenn sich die Daten seit dem letzten Training des Laufs geändert haben</translation>
    </message>
    <message>
        <source>Starts a run from a run file, and shows its progress. Ctrl-C saves a checkpoint and stops.</source>
        <translation>Startet einen Lauf aus einer Laufdatei und zeigt seinen Fortschritt. Ctrl-C speichert einen Checkpoint und stoppt.</translation>
    </message>
    <message>
        <source>Shows or installs a host&apos;s default PyTorch environment.</source>
        <translation>Zeigt oder installiert die Standard-PyTorch-Umgebung eines Hosts.</translation>
    </message>
    <message>
        <source>path prints the environment&apos;s interpreter; install creates the environment and builds the engine; list shows all environments with PyTorch</source>
        <translation>path gibt den Interpreter der Umgebung aus; install erstellt die Umgebung und baut die Engine; list zeigt alle Umgebungen mit PyTorch</translation>
    </message>
    <message>
        <source>local steps %1, overhead %2, divergence %3. %4</source>
        <translation>lokale Schritte %1, Overhead %2, Divergenz %3. %4</translation>
    </message>
    <message>
        <source>Shows a run&apos;s state, progress, ranks, incidents and diagnosis.</source>
        <translation>Zeigt Status, Fortschritt, Ränge, Vorfälle und Diagnose eines Laufs.</translation>
    </message>
    <message>
        <source>Stops runs once they have saved a checkpoint, or cancels queued runs. Returns when their processes have ended.</source>
        <translation>Stoppt Läufe, sobald sie einen Checkpoint gespeichert haben, oder nimmt sie aus der Warteschlange. Kehrt zurück, wenn ihre Prozesse beendet sind.</translation>
    </message>
    <message>
        <source>Runs a grid search: queues a run for each combination of values, and compares them. Ctrl-C stops them all.</source>
        <translation>Führt eine Rastersuche aus: reiht für jede Wertekombination einen Lauf ein und vergleicht die Läufe. Ctrl-C stoppt alle.</translation>
    </message>
    <message>
        <source>Also varies the averaging policy over sync, cadence and async</source>
        <translation>Variiert zusätzlich die Mittelungsstrategie über sync, cadence und async</translation>
    </message>
    <message>
        <source>Prints the runs&apos; directories and returns, while the runs continue in the background</source>
        <translation>Gibt die Laufverzeichnisse aus und kehrt zurück, während die Läufe im Hintergrund weitergehen</translation>
    </message>
    <message>
        <source>Shows a run&apos;s progress until it ends. Ctrl-C leaves it running.</source>
        <translation>Zeigt den Fortschritt eines Laufs bis zu seinem Ende. Ctrl-C lässt ihn weiterlaufen.</translation>
    </message>
    <message>
        <source>The settings to change, such as training.lr=0.01</source>
        <translation>Die zu ändernden Einstellungen, etwa training.lr=0.01</translation>
    </message>
    <message>
        <source>The checkpoint to use: best, last or a step; by default the last</source>
        <translation>Der zu verwendende Checkpoint: best, last oder ein Schritt; standardmäßig der letzte</translation>
    </message>
    <message>
        <source>Prints the run&apos;s directory and returns, while the run continues in the background</source>
        <translation>Gibt das Verzeichnis des Laufs aus und kehrt zurück, während der Lauf im Hintergrund weitergeht</translation>
    </message>
    <message>
        <source>Replaces the output file even if it is not the kind of file that this command writes</source>
        <translation>Ersetzt die Ausgabedatei auch dann, wenn sie nicht von der Art ist, die dieser Befehl schreibt</translation>
    </message>
    <message>
        <source>Queues the run until your earlier runs have released the devices that it needs</source>
        <translation>Reiht den Lauf ein, bis Ihre früheren Läufe die benötigten Geräte freigegeben haben</translation>
    </message>
    <message>
        <source>Selects all runs with this tag, such as the tag of a sweep</source>
        <translation>Wählt alle Läufe mit diesem Tag, etwa dem Tag eines Sweeps</translation>
    </message>
    <message>
        <source>Paceline&apos;s folder on the host, if it is not the default one</source>
        <translation>Der Paceline-Ordner auf dem Host, falls es nicht der Standardordner ist</translation>
    </message>
    <message>
        <source>That value is from before the code changed. Since then step %1 is the best, at %2.</source>
        <translation>Dieser Wert stammt von vor der Änderung des Codes. Seither ist Schritt %1 der beste, mit %2.</translation>
    </message>
    <message>
        <source>FROM</source>
        <translation>VON</translation>
    </message>
    <message>
        <source>TO</source>
        <translation>NACH</translation>
    </message>
    <message>
        <source>ROUTE</source>
        <translation>ROUTE</translation>
    </message>
    <message>
        <source>SPEED</source>
        <translation>TEMPO</translation>
    </message>
    <message>
        <source>BACK</source>
        <translation>ZURÜCK</translation>
    </message>
    <message>
        <source>Checked: %1</source>
        <translation>Geprüft: %1</translation>
    </message>
    <message>
        <source>Checks training on a host&apos;s GPUs against plain PyTorch, and prints a table.</source>
        <translation>Prüft das Training auf den GPUs eines Hosts gegen reines PyTorch und gibt eine Tabelle aus.</translation>
    </message>
    <message>
        <source>The interpreter to test, in place of the host&apos;s default</source>
        <translation>Der zu prüfende Interpreter, anstelle der Vorgabe des Hosts</translation>
    </message>
    <message>
        <source>csv or tensorboard for the metrics, trace for the timeline, model for the weights, hf for a fine-tune&apos;s adapter or model, or for what a Python workload&apos;s export() writes</source>
        <translation>csv oder tensorboard für die Metriken, trace für die Zeitleiste, model für die Gewichte, hf für den Adapter oder das Modell eines Fine-Tunings oder für das, was export() eines Python-Workloads schreibt</translation>
    </message>
    <message>
        <source>The file to write, or for tensorboard and hf the folder. A csv or trace that ends in .gz is compressed</source>
        <translation>Die Zieldatei, bei tensorboard und hf der Ordner. Bei csv und trace wird komprimiert, wenn der Name auf .gz endet</translation>
    </message>
    <message>
        <source>With hf, merges a LoRA adapter into the pretrained model</source>
        <translation>Führt bei hf einen LoRA-Adapter mit dem vortrainierten Modell zusammen</translation>
    </message>
    <message>
        <source>Removes unused copies of code, data, models and packages, and old engines</source>
        <translation>Entfernt ungenutzte Kopien von Code, Daten, Modellen und Paketen sowie alte Engines</translation>
    </message>
    <message>
        <source>TOKENS/S</source>
        <translation>TOKENS/S</translation>
    </message>
    <message>
        <source>It fine-tunes %1 at the commit %2.</source>
        <translation>Das Fine-Tuning geht von %1 mit dem Commit %2 aus.</translation>
    </message>
    <message>
        <source>%1 tokens/s</source>
        <translation>%1 Tokens/s</translation>
    </message>
    <message>
        <source>To use the model: paceline export %1 --as hf -o FOLDER</source>
        <translation>So verwenden Sie das Modell: paceline export %1 --as hf -o FOLDER</translation>
    </message>
    <message>
        <source>%1 has stopped early. To train it further, add --set training.patience=N.</source>
        <translation>%1 wurde vorzeitig beendet. Zum Weitertrainieren ergänzen Sie --set training.patience=N.</translation>
    </message>
    <message>
        <source>validation loss %1</source>
        <translation>Validierungs-Loss %1</translation>
    </message>
    <message>
        <source>That is about %1 tokens/s</source>
        <translation>Das sind etwa %1 Tokens/s</translation>
    </message>
</context>
<context>
    <name>paceline::CollapsibleSection</name>
    <message>
        <source>%1 (%2 set)</source>
        <translation>%1 (%2 gesetzt)</translation>
    </message>
</context>
<context>
    <name>paceline::Comparison</name>
    <message>
        <source>State</source>
        <translation>Status</translation>
    </message>
    <message>
        <source>Steps</source>
        <translation>Schritte</translation>
    </message>
    <message>
        <source>Loss</source>
        <translation>Loss</translation>
    </message>
    <message>
        <source>Validation loss</source>
        <translation>Val.-Loss</translation>
    </message>
    <message>
        <source>Accuracy</source>
        <translation>Genauigkeit</translation>
    </message>
    <message>
        <source>Samples/s</source>
        <translation>Samples/s</translation>
    </message>
    <message>
        <source>Training time</source>
        <translation>Trainingszeit</translation>
    </message>
    <message>
        <source>hidden %1</source>
        <translation>verborgen %1</translation>
    </message>
</context>
<context>
    <name>paceline::ComparisonView</name>
    <message>
        <source>Stop all</source>
        <translation>Alle stoppen</translation>
    </message>
    <message>
        <source>Saves and stops those that are running, and cancels those that are queued.</source>
        <translation>Speichert und stoppt die aktiven Läufe und bricht die eingereihten ab.</translation>
    </message>
    <message>
        <source>Settings and outcomes of the runs</source>
        <translation>Einstellungen und Ergebnisse der Läufe</translation>
    </message>
    <message>
        <source>Back to all runs</source>
        <translation>Zurück zu allen Läufen</translation>
    </message>
    <message>
        <source>Comparison</source>
        <translation>Vergleich</translation>
    </message>
    <message>
        <source>Waiting for the runs to be listed…</source>
        <translation>Warten auf die Liste der Läufe…</translation>
    </message>
    <message>
        <source>Running: %1 · queued: %2 · over: %3</source>
        <translation>Aktiv: %1 · eingereiht: %2 · beendet: %3</translation>
    </message>
    <message>
        <source>Double-click a run&apos;s column to open it.</source>
        <translation>Ein Doppelklick auf seine Spalte öffnet einen Lauf.</translation>
    </message>
    <message>
        <source>Outcomes</source>
        <translation>Ergebnisse</translation>
    </message>
    <message>
        <source>No setting differs</source>
        <translation>Keine Einstellung weicht ab</translation>
    </message>
    <message>
        <source>Settings that differ</source>
        <translation>Abweichende Einstellungen</translation>
    </message>
    <message>
        <source>best · %1</source>
        <translation>Bestwert · %1</translation>
    </message>
    <message>
        <source>Export report…</source>
        <translation>Bericht exportieren…</translation>
    </message>
    <message>
        <source>No run is being compared.</source>
        <translation>Es wird kein Lauf verglichen.</translation>
    </message>
</context>
<context>
    <name>paceline::ConfigurePage</name>
    <message>
        <source>edited</source>
        <translation>geändert</translation>
    </message>
    <message>
        <source>Undo</source>
        <translation>Rückgängig</translation>
    </message>
    <message>
        <source>Redo</source>
        <translation>Wiederholen</translation>
    </message>
    <message>
        <source>Hide YAML</source>
        <translation>YAML ausblenden</translation>
    </message>
    <message>
        <source>Check hosts</source>
        <translation>Hosts prüfen</translation>
    </message>
    <message>
        <source>Launch</source>
        <translation>Starten</translation>
    </message>
    <message>
        <source>Other ways to launch</source>
        <translation>Weitere Startoptionen</translation>
    </message>
    <message>
        <source>Compare all three</source>
        <translation>Alle drei vergleichen</translation>
    </message>
    <message>
        <source>Open the demo</source>
        <translation>Demo öffnen</translation>
    </message>
    <message>
        <source>No run file is open. Start from the demo, or open your own with Ctrl+O.</source>
        <translation>Keine Laufdatei geöffnet. Beginnen Sie mit der Demo oder öffnen Sie eine eigene mit Ctrl+O.</translation>
    </message>
    <message>
        <source>Groups of settings</source>
        <translation>Einstellungsgruppen</translation>
    </message>
    <message>
        <source>More actions</source>
        <translation>Weitere Aktionen</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>Speichern</translation>
    </message>
    <message>
        <source>Open…</source>
        <translation>Öffnen…</translation>
    </message>
    <message>
        <source>Save as…</source>
        <translation>Speichern unter…</translation>
    </message>
    <message>
        <source>Add to the queue</source>
        <translation>In die Warteschlange</translation>
    </message>
    <message>
        <source>Ctrl+Shift+Return</source>
        <translation>Ctrl+Shift+Return</translation>
    </message>
    <message>
        <source>Ctrl+Return</source>
        <translation>Ctrl+Return</translation>
    </message>
    <message>
        <source>The run is being launched.</source>
        <translation>Der Lauf wird gestartet.</translation>
    </message>
    <message>
        <source>The check is using the devices.</source>
        <translation>Die Prüfung belegt gerade die Geräte.</translation>
    </message>
    <message>
        <source>Queue a run under each policy, and compare them</source>
        <translation>Für jede Strategie einen Lauf einreihen und die Läufe vergleichen</translation>
    </message>
    <message>
        <source>The hosts are being checked.</source>
        <translation>Die Hosts werden gerade geprüft.</translation>
    </message>
    <message>
        <source>%1 has changed on disk, and has unsaved changes here. If you load it, Undo brings yours back.</source>
        <translation>%1 wurde auf dem Datenträger geändert und hat hier ungespeicherte Änderungen. Nach dem Laden holt „Rückgängig“ Ihre Fassung zurück.</translation>
    </message>
    <message>
        <source>Load it</source>
        <translation>Laden</translation>
    </message>
    <message>
        <source>%1 is gone, or can no longer be read. Its text is still here.</source>
        <translation>%1 fehlt oder ist nicht mehr lesbar. Der Text ist hier noch vorhanden.</translation>
    </message>
    <message>
        <source>Show YAML</source>
        <translation>YAML zeigen</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>Schließen</translation>
    </message>
    <message>
        <source>Save the run file</source>
        <translation>Laufdatei speichern</translation>
    </message>
    <message>
        <source>Run files (*.yaml *.yml *.json)</source>
        <translation>Laufdateien (*.yaml *.yml *.json)</translation>
    </message>
    <message>
        <source>Another program has changed %1. Save your text over its changes?</source>
        <translation>Ein anderes Programm hat %1 geändert. Dessen Änderungen mit Ihrem Text überschreiben?</translation>
    </message>
    <message>
        <source>%1 has changed on disk, and can no longer be read. Save your text over it?</source>
        <translation>%1 wurde auf der Festplatte geändert und ist nicht mehr lesbar. Mit Ihrem Text überschreiben?</translation>
    </message>
    <message>
        <source>Changed on disk</source>
        <translation>Extern geändert</translation>
    </message>
    <message>
        <source>Unsaved changes</source>
        <translation>Ungespeicherte Änderungen</translation>
    </message>
    <message>
        <source>Save the changes to %1?</source>
        <translation>Änderungen an %1 speichern?</translation>
    </message>
</context>
<context>
    <name>paceline::Contents</name>
    <message>
        <source>Comparison of %1 runs</source>
        <translation>Vergleich von %1 Läufen</translation>
    </message>
    <message>
        <source>Outcome</source>
        <translation>Ergebnis</translation>
    </message>
    <message>
        <source>Charts</source>
        <translation>Diagramme</translation>
    </message>
    <message>
        <source>Timeline</source>
        <translation>Zeitleiste</translation>
    </message>
    <message>
        <source>Time by rank</source>
        <translation>Zeit nach Rang</translation>
    </message>
    <message>
        <source>Incidents</source>
        <translation>Vorfälle</translation>
    </message>
    <message>
        <source>Hosts and versions</source>
        <translation>Hosts und Versionen</translation>
    </message>
    <message>
        <source>Settings</source>
        <translation>Einstellungen</translation>
    </message>
    <message>
        <source>Artifacts</source>
        <translation>Artefakte</translation>
    </message>
    <message>
        <source>To repeat</source>
        <translation>Zum Wiederholen</translation>
    </message>
    <message>
        <source>Written by Paceline %1 on %2</source>
        <translation>Erstellt von Paceline %1 am %2</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1: %2</translation>
    </message>
    <message>
        <source>Started %1. Step %2, %3 samples.</source>
        <translation>Gestartet am %1. Schritt %2, %3 Samples.</translation>
    </message>
    <message>
        <source>%1 parameters are trained.</source>
        <translation>%1 Parameter werden trainiert.</translation>
    </message>
    <message>
        <source>The diagnosis found nothing that held the run back.</source>
        <translation>Die Diagnose hat nichts gefunden, was den Lauf gebremst hat.</translation>
    </message>
    <message>
        <source>Note: %1</source>
        <translation>Notiz: %1</translation>
    </message>
    <message>
        <source>Tags: %1</source>
        <translation>Tags: %1</translation>
    </message>
    <message>
        <source>The diagnoses, charts and details are those of the first %1 runs.</source>
        <translation>Diagnosen, Diagramme und Details beziehen sich auf die ersten %1 Läufe.</translation>
    </message>
    <message>
        <source>No rank has started.</source>
        <translation>Kein Rang wurde gestartet.</translation>
    </message>
    <message>
        <source>There were none.</source>
        <translation>Keine.</translation>
    </message>
    <message>
        <source>Guard: the last %1 of %2 changes</source>
        <translation>Wächter: die letzten %1 von %2 Änderungen</translation>
    </message>
    <message>
        <source>Guard</source>
        <translation>Wächter</translation>
    </message>
    <message>
        <source>Divergence has not passed its threshold.</source>
        <translation>Die Divergenz hat ihre Schwelle nicht überschritten.</translation>
    </message>
    <message>
        <source>Events</source>
        <translation>Ereignisse</translation>
    </message>
    <message>
        <source>No host was reached.</source>
        <translation>Kein Host wurde erreicht.</translation>
    </message>
    <message>
        <source>Settings that differ</source>
        <translation>Abweichende Einstellungen</translation>
    </message>
    <message>
        <source>The runs have the same settings.</source>
        <translation>Die Läufe haben dieselben Einstellungen.</translation>
    </message>
    <message>
        <source>Settings that they share</source>
        <translation>Gemeinsame Einstellungen</translation>
    </message>
    <message>
        <source>A script saves its weights itself, in its working folder.</source>
        <translation>Ein Skript speichert seine Gewichte selbst, in seinem Arbeitsordner.</translation>
    </message>
    <message>
        <source>No checkpoint has been saved.</source>
        <translation>Es wurde kein Checkpoint gespeichert.</translation>
    </message>
    <message>
        <source>The newest weights, as one file:</source>
        <translation>Die neuesten Gewichte, als eine Datei:</translation>
    </message>
    <message>
        <source>None.</source>
        <translation>Keine.</translation>
    </message>
    <message>
        <source>Settings were changed on the way. A repeat starts with the last ones, as above.</source>
        <translation>Während des Laufs wurden Einstellungen geändert. Eine Wiederholung startet mit den zuletzt gültigen, wie oben.</translation>
    </message>
    <message>
        <source>A repeat takes your code as it is now. The code as it was at launch is in the folder &apos;code&apos; of the run&apos;s directory.</source>
        <translation>Eine Wiederholung verwendet Ihren Code im jetzigen Stand. Der Stand beim Start liegt im Ordner „code“ des Laufverzeichnisses.</translation>
    </message>
    <message>
        <source>The run has trained too briefly for a diagnosis of its speed.</source>
        <translation>Der Lauf hat zu kurz trainiert, um sein Tempo zu beurteilen.</translation>
    </message>
    <message>
        <source>If the workload has an optimizer() or a scheduler(), they take the place of those below. The chart shows the learning rate that was used.</source>
        <translation>Hat der Workload ein optimizer() oder scheduler(), ersetzen diese die unten genannten. Das Diagramm zeigt die verwendete Lernrate.</translation>
    </message>
    <message>
        <source>The run was not over as of %1; these are its metrics until then.</source>
        <translation>Der Lauf war am %1 noch nicht beendet; dies sind seine Metriken bis dahin.</translation>
    </message>
    <message>
        <source>Not all runs were over as of %1; these are their metrics until then.</source>
        <translation>Am %1 waren noch nicht alle Läufe beendet; dies sind ihre Metriken bis dahin.</translation>
    </message>
    <message>
        <source>Texts and images</source>
        <translation>Texte und Bilder</translation>
    </message>
</context>
<context>
    <name>paceline::DataPreview</name>
    <message>
        <source>The first samples</source>
        <translation>Die ersten Samples</translation>
    </message>
    <message>
        <source>Preview</source>
        <translation>Vorschau</translation>
    </message>
    <message>
        <source>Name the data&apos;s folder on this machine to see its first samples.</source>
        <translation>Geben Sie den Ordner der Daten auf diesem Rechner an, um die ersten Samples zu sehen.</translation>
    </message>
    <message>
        <source>Reading the data…</source>
        <translation>Die Daten werden gelesen…</translation>
    </message>
    <message>
        <source>The samples are too large to show.</source>
        <translation>Die Samples sind zu groß für die Anzeige.</translation>
    </message>
    <message>
        <source>Read again</source>
        <translation>Neu lesen</translation>
    </message>
    <message>
        <source>Label</source>
        <translation>Label</translation>
    </message>
    <message>
        <source>Values per sample: %1. The table is large, so it is counted at launch.</source>
        <translation>Werte pro Sample: %1. Die Tabelle ist groß und wird daher erst beim Start gezählt.</translation>
    </message>
    <message>
        <source>Samples: %1 for training, %2 for validation. Values per sample: %3.</source>
        <translation>Samples: %1 für das Training, %2 für die Validierung. Werte pro Sample: %3.</translation>
    </message>
</context>
<context>
    <name>paceline::DesktopNotifier</name>
    <message>
        <source>Show</source>
        <translation>Zeigen</translation>
    </message>
</context>
<context>
    <name>paceline::DetailTabs</name>
    <message>
        <source>Ranks</source>
        <translation>Ränge</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>Zeit</translation>
    </message>
    <message>
        <source>Events</source>
        <translation>Ereignisse</translation>
    </message>
    <message>
        <source>Guard</source>
        <translation>Wächter</translation>
    </message>
    <message>
        <source>Hosts</source>
        <translation>Hosts</translation>
    </message>
    <message>
        <source>Checkpoints</source>
        <translation>Checkpoints</translation>
    </message>
    <message>
        <source>Diagnosis</source>
        <translation>Diagnose</translation>
    </message>
    <message>
        <source>Diagnosis (%1)</source>
        <translation>Diagnose (%1)</translation>
    </message>
    <message>
        <source>Selected: %1 s to %2 s</source>
        <translation>Auswahl: %1 s bis %2 s</translation>
    </message>
    <message>
        <source>The whole run</source>
        <translation>Der ganze Lauf</translation>
    </message>
    <message>
        <source>Divergence has not passed its threshold.</source>
        <translation>Die Divergenz hat ihre Schwelle nicht überschritten.</translation>
    </message>
    <message>
        <source>Nothing found: no straggler, no bottleneck in loading data or on the link, no drift, no blow-up of the loss and no hang.</source>
        <translation>Nichts gefunden: kein Nachzügler, kein Engpass beim Laden der Daten oder in der Verbindung, keine Drift, kein explodierender Loss und kein Hänger.</translation>
    </message>
</context>
<context>
    <name>paceline::DeviceTable</name>
    <message>
        <source>Its devices are chosen at launch: every free GPU, else one CPU rank.</source>
        <translation>Seine Geräte werden beim Start gewählt: jede freie GPU, sonst ein CPU-Rang.</translation>
    </message>
    <message>
        <source>Ranks on the CPU</source>
        <translation>Ränge auf der CPU</translation>
    </message>
    <message>
        <source>CPU</source>
        <translation>CPU</translation>
    </message>
    <message>
        <source>Memory</source>
        <translation>Speicher</translation>
    </message>
    <message>
        <source>Network</source>
        <translation>Netzwerk</translation>
    </message>
    <message>
        <source>sent and received</source>
        <translation>gesendet und empfangen</translation>
    </message>
    <message>
        <source>Load of %1</source>
        <translation>Last von %1</translation>
    </message>
    <message>
        <source>Use %1 of %2</source>
        <translation>%1 von %2 verwenden</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1 von %2</translation>
    </message>
    <message>
        <source>%1/s</source>
        <translation>%1/s</translation>
    </message>
    <message>
        <source>1 core · %1</source>
        <translation>1 Kern · %1</translation>
    </message>
    <message>
        <source>%1 cores · %2</source>
        <translation>%1 Kerne · %2</translation>
    </message>
    <message>
        <source>1 rank</source>
        <translation>1 Rang</translation>
    </message>
    <message>
        <source>%1 ranks</source>
        <translation>%1 Ränge</translation>
    </message>
    <message>
        <source>The host has no such GPU.</source>
        <translation>Der Host hat diese GPU nicht.</translation>
    </message>
    <message>
        <source>load not reported</source>
        <translation>Last nicht gemeldet</translation>
    </message>
    <message>
        <source>%1 W</source>
        <translation>%1 W</translation>
    </message>
    <message>
        <source>%1 °C</source>
        <translation>%1 °C</translation>
    </message>
    <message>
        <source>in use by %1</source>
        <translation>belegt von %1</translation>
    </message>
    <message>
        <source>nvidia-smi failed: %1. Repair the driver, or tick only the CPU.</source>
        <translation>nvidia-smi ist fehlgeschlagen: %1. Reparieren Sie den Treiber, oder wählen Sie nur die CPU.</translation>
    </message>
</context>
<context>
    <name>paceline::Document</name>
    <message>
        <source>… %1 rows left out …</source>
        <translation>… %1 Zeilen ausgelassen …</translation>
    </message>
    <message>
        <source>Page %1 of %2</source>
        <translation>Seite %1 von %2</translation>
    </message>
    <message>
        <source>Step</source>
        <translation>Schritt</translation>
    </message>
    <message>
        <source>A report has up to %1 names, at up to %2 steps each. Monitor shows all.</source>
        <translation>Ein Bericht enthält bis zu %1 Namen mit jeweils bis zu %2 Schritten. Der Monitor zeigt alle.</translation>
    </message>
</context>
<context>
    <name>paceline::EntryList</name>
    <message>
        <source>Further entries are in the YAML pane.</source>
        <translation>Weitere Einträge stehen im YAML-Bereich.</translation>
    </message>
    <message>
        <source>Remove entry %1 of %2</source>
        <translation>Eintrag %1 aus „%2“ entfernen</translation>
    </message>
    <message>
        <source>Name of entry %1 of %2</source>
        <translation>Name von Eintrag %1 in „%2“</translation>
    </message>
    <message>
        <source>Add a name</source>
        <translation>Name hinzufügen</translation>
    </message>
    <message>
        <source>Entry %1 of %2</source>
        <translation>Eintrag %1 in „%2“</translation>
    </message>
    <message>
        <source>Value</source>
        <translation>Wert</translation>
    </message>
    <message>
        <source>Add an entry</source>
        <translation>Eintrag hinzufügen</translation>
    </message>
    <message>
        <source>There is an entry &apos;%1&apos; already. Choose another name.</source>
        <translation>Es gibt bereits einen Eintrag „%1“. Wählen Sie einen anderen Namen.</translation>
    </message>
</context>
<context>
    <name>paceline::FieldControls</name>
    <message>
        <source>Browse for %1</source>
        <translation>„%1“ auswählen</translation>
    </message>
    <message>
        <source>Choose a folder…</source>
        <translation>Ordner wählen…</translation>
    </message>
    <message>
        <source>Choose a file…</source>
        <translation>Datei wählen…</translation>
    </message>
    <message>
        <source>on</source>
        <translation>an</translation>
    </message>
    <message>
        <source>off</source>
        <translation>aus</translation>
    </message>
</context>
<context>
    <name>paceline::FieldRow</name>
    <message>
        <source>%1: %2</source>
        <translation>%1: %2</translation>
    </message>
    <message>
        <source>%1 (%2)</source>
        <translation>%1 (%2)</translation>
    </message>
    <message>
        <source>on</source>
        <translation>an</translation>
    </message>
    <message>
        <source>off</source>
        <translation>aus</translation>
    </message>
    <message>
        <source>%1. Default: %2</source>
        <translation>%1. Standard: %2</translation>
    </message>
    <message>
        <source>%1 The default is %2.</source>
        <translation>%1 Der Standardwert ist %2.</translation>
    </message>
    <message>
        <source>%1. Effective learning rate: %2</source>
        <translation>%1. Effektive Lernrate: %2</translation>
    </message>
    <message>
        <source>A JSONL, JSON, CSV or Parquet file, or a folder of them. SSH hosts get a copy</source>
        <translation>Eine JSONL-, JSON-, CSV- oder Parquet-Datei oder ein Ordner mit solchen Dateien. SSH-Hosts erhalten eine Kopie</translation>
    </message>
    <message>
        <source>Held out unless there are validation files; by default a tenth, up to 500 records</source>
        <translation>Wird zurückgehalten, sofern es keine Validierungsdateien gibt; standardmäßig ein Zehntel, höchstens 500 Einträge</translation>
    </message>
    <message>
        <source>Further Python packages that each host must have, besides transformers, peft and datasets</source>
        <translation>Weitere Python-Pakete, die jeder Host neben transformers, peft und datasets haben muss</translation>
    </message>
    <message>
        <source>The run ends at epochs or steps, whichever comes first; with neither, after three epochs</source>
        <translation>Der Lauf endet nach den Epochen oder den Schritten, je nachdem, was zuerst erreicht ist; ohne beides nach drei Epochen</translation>
    </message>
    <message>
        <source>Give this in place of the global batch to let the batch grow with the ranks</source>
        <translation>Geben Sie dies statt des globalen Batches an, damit der Batch mit der Zahl der Ränge wächst</translation>
    </message>
    <message>
        <source>The records of one step, summed over all ranks</source>
        <translation>Die Einträge eines Schritts, über alle Ränge summiert</translation>
    </message>
    <message>
        <source>By default 0, as in the Trainer of transformers</source>
        <translation>Standardmäßig 0, wie im Trainer von transformers</translation>
    </message>
</context>
<context>
    <name>paceline::FieldTable</name>
    <message>
        <source>Model parallel</source>
        <translation>Modellparallel</translation>
    </message>
    <message>
        <source>Pipeline</source>
        <translation>Pipeline</translation>
    </message>
    <message>
        <source>Stages</source>
        <translation>Stufen</translation>
    </message>
    <message>
        <source>Pipeline schedule</source>
        <translation>Pipeline-Schedule</translation>
    </message>
    <message>
        <source>Micro-batches</source>
        <translation>Micro-Batches</translation>
    </message>
    <message>
        <source>samples</source>
        <translation>Samples</translation>
    </message>
    <message>
        <source>Ranks per layer</source>
        <translation>Ränge pro Schicht</translation>
    </message>
    <message>
        <source>Split</source>
        <translation>Split</translation>
    </message>
    <message>
        <source>Placement by hand</source>
        <translation>Manuelle Platzierung</translation>
    </message>
    <message>
        <source>Stage devices</source>
        <translation>Geräte der Stufen</translation>
    </message>
    <message>
        <source>Placement</source>
        <translation>Platzierung</translation>
    </message>
    <message>
        <source>Devices</source>
        <translation>Geräte</translation>
    </message>
    <message>
        <source>Hosts</source>
        <translation>Hosts</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>Name</translation>
    </message>
    <message>
        <source>SSH</source>
        <translation>SSH</translation>
    </message>
    <message>
        <source>Python</source>
        <translation>Python</translation>
    </message>
    <message>
        <source>An interpreter with PyTorch 2.8 or newer</source>
        <translation>Ein Interpreter mit PyTorch 2.8 oder neuer</translation>
    </message>
    <message>
        <source>Largest batch</source>
        <translation>Größter Batch</translation>
    </message>
    <message>
        <source>Data folder</source>
        <translation>Datenordner</translation>
    </message>
    <message>
        <source>Address</source>
        <translation>Adresse</translation>
    </message>
    <message>
        <source>The IP address for training traffic; by default the one that SSH uses</source>
        <translation>Die IP-Adresse für den Trainingsverkehr; standardmäßig die von SSH verwendete</translation>
    </message>
    <message>
        <source>Environment</source>
        <translation>Umgebung</translation>
    </message>
    <message>
        <source>All hosts</source>
        <translation>Alle Hosts</translation>
    </message>
    <message>
        <source>SSH configuration</source>
        <translation>SSH-Konfiguration</translation>
    </message>
    <message>
        <source>When something fails</source>
        <translation>Bei Ausfällen</translation>
    </message>
    <message>
        <source>Restarts</source>
        <translation>Neustarts</translation>
    </message>
    <message>
        <source>Fewest ranks</source>
        <translation>Min. Ränge</translation>
    </message>
    <message>
        <source>seconds</source>
        <translation>Sekunden</translation>
    </message>
    <message>
        <source>Training</source>
        <translation>Training</translation>
    </message>
    <message>
        <source>Length and batches</source>
        <translation>Dauer und Batches</translation>
    </message>
    <message>
        <source>Epochs</source>
        <translation>Epochen</translation>
    </message>
    <message>
        <source>The run ends at epochs or steps, whichever comes first; with neither, after one epoch</source>
        <translation>Der Lauf endet nach den Epochen oder den Schritten, je nachdem, was zuerst erreicht ist; ohne beides nach einer Epoche</translation>
    </message>
    <message>
        <source>Steps</source>
        <translation>Schritte</translation>
    </message>
    <message>
        <source>Batch per replica</source>
        <translation>Batch pro Replikat</translation>
    </message>
    <message>
        <source>Global batch</source>
        <translation>Globaler Batch</translation>
    </message>
    <message>
        <source>Learning rate</source>
        <translation>Lernrate</translation>
    </message>
    <message>
        <source>Schedule</source>
        <translation>Schedule</translation>
    </message>
    <message>
        <source>Warm-up</source>
        <translation>Warm-up</translation>
    </message>
    <message>
        <source>steps</source>
        <translation>Schritte</translation>
    </message>
    <message>
        <source>Optimiser</source>
        <translation>Optimierer</translation>
    </message>
    <message>
        <source>Weight decay</source>
        <translation>Weight Decay</translation>
    </message>
    <message>
        <source>By default 0.01 for adamw, else 0</source>
        <translation>Standardmäßig 0.01 für adamw, sonst 0</translation>
    </message>
    <message>
        <source>Momentum</source>
        <translation>Momentum</translation>
    </message>
    <message>
        <source>The share of the last update that is kept</source>
        <translation>Der Anteil des letzten Updates, der erhalten bleibt</translation>
    </message>
    <message>
        <source>Betas</source>
        <translation>Betas</translation>
    </message>
    <message>
        <source>Decay of the first and second moments</source>
        <translation>Abklingen des ersten und zweiten Moments</translation>
    </message>
    <message>
        <source>Memory and speed</source>
        <translation>Speicher und Tempo</translation>
    </message>
    <message>
        <source>Precision</source>
        <translation>Präzision</translation>
    </message>
    <message>
        <source>Loader processes</source>
        <translation>Loader-Prozesse</translation>
    </message>
    <message>
        <source>Start and order</source>
        <translation>Start und Reihenfolge</translation>
    </message>
    <message>
        <source>Start from</source>
        <translation>Startgewichte</translation>
    </message>
    <message>
        <source>Seed</source>
        <translation>Seed</translation>
    </message>
    <message>
        <source>Shuffle</source>
        <translation>Mischen</translation>
    </message>
    <message>
        <source>Steps per epoch</source>
        <translation>Schritte pro Epoche</translation>
    </message>
    <message>
        <source>Optimiser details</source>
        <translation>Optimierer-Details</translation>
    </message>
    <message>
        <source>Dampening</source>
        <translation>Dämpfung</translation>
    </message>
    <message>
        <source>The share of each gradient left out of the momentum</source>
        <translation>Der Anteil jedes Gradienten, der nicht ins Momentum eingeht</translation>
    </message>
    <message>
        <source>Nesterov</source>
        <translation>Nesterov</translation>
    </message>
    <message>
        <source>Epsilon</source>
        <translation>Epsilon</translation>
    </message>
    <message>
        <source>AMSGrad</source>
        <translation>AMSGrad</translation>
    </message>
    <message>
        <source>Averaging</source>
        <translation>Mittelung</translation>
    </message>
    <message>
        <source>Policy</source>
        <translation>Strategie</translation>
    </message>
    <message>
        <source>Overhead target</source>
        <translation>Overhead-Ziel</translation>
    </message>
    <message>
        <source>Divergence threshold</source>
        <translation>Divergenzschwelle</translation>
    </message>
    <message>
        <source>Shares</source>
        <translation>Anteile</translation>
    </message>
    <message>
        <source>Shares of the work</source>
        <translation>Arbeitsanteile</translation>
    </message>
    <message>
        <source>Safeguards</source>
        <translation>Absicherung</translation>
    </message>
    <message>
        <source>Gradient norm limit</source>
        <translation>Max. Gradientennorm</translation>
    </message>
    <message>
        <source>Learning-rate scaling</source>
        <translation>Lernratenskalierung</translation>
    </message>
    <message>
        <source>Outer optimiser</source>
        <translation>Äußerer Optimierer</translation>
    </message>
    <message>
        <source>By default 1 for slowmo, 0.7 for diloco</source>
        <translation>Standardmäßig 1 für slowmo, 0.7 für diloco</translation>
    </message>
    <message>
        <source>Outer momentum</source>
        <translation>Äußeres Momentum</translation>
    </message>
    <message>
        <source>By default 0.5 for slowmo, 0.9 for diloco</source>
        <translation>Standardmäßig 0.5 für slowmo, 0.9 für diloco</translation>
    </message>
    <message>
        <source>Transport</source>
        <translation>Transport</translation>
    </message>
    <message>
        <source>Backend</source>
        <translation>Backend</translation>
    </message>
    <message>
        <source>auto is NCCL if every rank has its own GPU. cpu is Gloo, through host memory, for any devices</source>
        <translation>auto ist NCCL, wenn jeder Rang eine eigene GPU hat. cpu ist Gloo, über den Hostspeicher, für beliebige Geräte</translation>
    </message>
    <message>
        <source>Compression</source>
        <translation>Kompression</translation>
    </message>
    <message>
        <source>Mode</source>
        <translation>Modus</translation>
    </message>
    <message>
        <source>Slow rank</source>
        <translation>Langsamer Rang</translation>
    </message>
    <message>
        <source>Speed ratio</source>
        <translation>Tempoverhältnis</translation>
    </message>
    <message>
        <source>Largest lead</source>
        <translation>Max. Vorsprung</translation>
    </message>
    <message>
        <source>Late after</source>
        <translation>Verspätet nach</translation>
    </message>
    <message>
        <source>Workload</source>
        <translation>Workload</translation>
    </message>
    <message>
        <source>Run</source>
        <translation>Lauf</translation>
    </message>
    <message>
        <source>Names the run and its directory; by default, the file&apos;s name</source>
        <translation>Benennt den Lauf und sein Verzeichnis; standardmäßig der Dateiname</translation>
    </message>
    <message>
        <source>Model</source>
        <translation>Modell</translation>
    </message>
    <message>
        <source>Layers</source>
        <translation>Schichten</translation>
    </message>
    <message>
        <source>Loss</source>
        <translation>Loss</translation>
    </message>
    <message>
        <source>Your own code</source>
        <translation>Eigener Code</translation>
    </message>
    <message>
        <source>Python workload</source>
        <translation>Python-Workload</translation>
    </message>
    <message>
        <source>module:attribute of the factory that makes your model, data and loss</source>
        <translation>module:attribute der Factory, die Modell, Daten und Loss erzeugt</translation>
    </message>
    <message>
        <source>Workload settings</source>
        <translation>Workload-Optionen</translation>
    </message>
    <message>
        <source>Script</source>
        <translation>Skript</translation>
    </message>
    <message>
        <source>A program written for torchrun. It keeps its own training loop and averaging</source>
        <translation>Ein für torchrun geschriebenes Programm. Es behält seine eigene Trainingsschleife und Mittelung</translation>
    </message>
    <message>
        <source>Arguments</source>
        <translation>Argumente</translation>
    </message>
    <message>
        <source>Module folders</source>
        <translation>Modulordner</translation>
    </message>
    <message>
        <source>Left out</source>
        <translation>Ausgenommen</translation>
    </message>
    <message>
        <source>Patterns, as in .gitignore, that are not copied</source>
        <translation>Muster wie in .gitignore für alles, was nicht kopiert wird</translation>
    </message>
    <message>
        <source>Packages</source>
        <translation>Pakete</translation>
    </message>
    <message>
        <source>Identity and limits</source>
        <translation>Identität und Grenzen</translation>
    </message>
    <message>
        <source>Workload ID</source>
        <translation>Workload-ID</translation>
    </message>
    <message>
        <source>Groups runs and labels artifacts</source>
        <translation>Gruppiert Läufe und kennzeichnet Artefakte</translation>
    </message>
    <message>
        <source>Workload name</source>
        <translation>Workload-Name</translation>
    </message>
    <message>
        <source>Labels runs and artifacts</source>
        <translation>Kennzeichnet Läufe und Artefakte</translation>
    </message>
    <message>
        <source>Runs on</source>
        <translation>Läuft auf</translation>
    </message>
    <message>
        <source>Model hash</source>
        <translation>Modell-Hash</translation>
    </message>
    <message>
        <source>auto, or the hash that the model must have</source>
        <translation>auto oder der Hash, den das Modell haben muss</translation>
    </message>
    <message>
        <source>Changes accepted</source>
        <translation>Erlaubte Änderungen</translation>
    </message>
    <message>
        <source>Which of hot, warm and cold changes a run accepts</source>
        <translation>Welche Änderungsarten ein Lauf annimmt: hot, warm, cold</translation>
    </message>
    <message>
        <source>Format version</source>
        <translation>Formatversion</translation>
    </message>
    <message>
        <source>The version of the run file&apos;s format</source>
        <translation>Die Version des Laufdateiformats</translation>
    </message>
    <message>
        <source>Data</source>
        <translation>Daten</translation>
    </message>
    <message>
        <source>Data set</source>
        <translation>Datensatz</translation>
    </message>
    <message>
        <source>Folder or file</source>
        <translation>Ordner oder Datei</translation>
    </message>
    <message>
        <source>Format</source>
        <translation>Format</translation>
    </message>
    <message>
        <source>How the files are stored</source>
        <translation>Wie die Dateien gespeichert sind</translation>
    </message>
    <message>
        <source>Label column</source>
        <translation>Label-Spalte</translation>
    </message>
    <message>
        <source>Sequence length</source>
        <translation>Sequenzlänge</translation>
    </message>
    <message>
        <source>bytes</source>
        <translation>Bytes</translation>
    </message>
    <message>
        <source>Validation share</source>
        <translation>Validierungsanteil</translation>
    </message>
    <message>
        <source>Standardise</source>
        <translation>Standardisieren</translation>
    </message>
    <message>
        <source>Integrity</source>
        <translation>Integrität</translation>
    </message>
    <message>
        <source>Data hash</source>
        <translation>Daten-Hash</translation>
    </message>
    <message>
        <source>auto, or the hash that the data must have on every host</source>
        <translation>auto oder der Hash, den die Daten auf jedem Host haben müssen</translation>
    </message>
    <message>
        <source>Artifacts</source>
        <translation>Artefakte</translation>
    </message>
    <message>
        <source>Recording</source>
        <translation>Aufzeichnung</translation>
    </message>
    <message>
        <source>Runs folder</source>
        <translation>Ordner für Läufe</translation>
    </message>
    <message>
        <source>Evaluate every</source>
        <translation>Evaluieren alle</translation>
    </message>
    <message>
        <source>epochs</source>
        <translation>Epochen</translation>
    </message>
    <message>
        <source>Timeline</source>
        <translation>Zeitleiste</translation>
    </message>
    <message>
        <source>Checkpoints</source>
        <translation>Checkpoints</translation>
    </message>
    <message>
        <source>Save every</source>
        <translation>Speichern alle</translation>
    </message>
    <message>
        <source>Also save every</source>
        <translation>Zusätzlich alle</translation>
    </message>
    <message>
        <source>Published weights</source>
        <translation>Veröffentlichte Gewichte</translation>
    </message>
    <message>
        <source>Weights format</source>
        <translation>Gewichtsformat</translation>
    </message>
    <message>
        <source>How published weights are stored</source>
        <translation>Wie veröffentlichte Gewichte gespeichert werden</translation>
    </message>
    <message>
        <source>Weights precision</source>
        <translation>Gewichtspräzision</translation>
    </message>
    <message>
        <source>Storage</source>
        <translation>Speicherung</translation>
    </message>
    <message>
        <source>Chunk size</source>
        <translation>Blockgröße</translation>
    </message>
    <message>
        <source>Arguments to resume</source>
        <translation>Argumente zum Fortsetzen</translation>
    </message>
    <message>
        <source>Added to the arguments on a restart or a resume, such as --resume</source>
        <translation>Werden bei einem Neustart oder beim Fortsetzen an die Argumente angehängt, etwa --resume</translation>
    </message>
    <message>
        <source>Fetch up to</source>
        <translation>Holen bis zu</translation>
    </message>
    <message>
        <source>MB</source>
        <translation>MB</translation>
    </message>
    <message>
        <source>And at least every</source>
        <translation>Und mindestens alle</translation>
    </message>
    <message>
        <source>minutes</source>
        <translation>Minuten</translation>
    </message>
    <message>
        <source>Best by</source>
        <translation>Bester nach</translation>
    </message>
    <message>
        <source>The validation metric whose best checkpoint is always kept; none keeps no best</source>
        <translation>Die Validierungsmetrik, deren bester Checkpoint immer behalten wird; none behält keinen besten</translation>
    </message>
    <message>
        <source>Best is</source>
        <translation>Am besten ist</translation>
    </message>
    <message>
        <source>Extra variables for all ranks. ~ and $NAME are expanded on each host</source>
        <translation>Zusätzliche Variablen für alle Ränge. ~ und $NAME werden auf jedem Host ersetzt</translation>
    </message>
    <message>
        <source>Forwarded variables</source>
        <translation>Weitergegebene Variablen</translation>
    </message>
    <message>
        <source>Names, such as HF_TOKEN or WANDB_*, whose values all ranks get from your shell. The values are never stored</source>
        <translation>Namen wie HF_TOKEN oder WANDB_*, deren Werte alle Ränge aus Ihrer Shell erhalten. Die Werte werden nie gespeichert</translation>
    </message>
    <message>
        <source>Input columns</source>
        <translation>Eingabespalten</translation>
    </message>
    <message>
        <source>Drop columns</source>
        <translation>Spalten weglassen</translation>
    </message>
    <message>
        <source>Categorical columns</source>
        <translation>Kategoriale Spalten</translation>
    </message>
    <message>
        <source>Columns that are one-hot encoded, even if they hold numbers</source>
        <translation>Spalten, die One-Hot-kodiert werden, auch wenn sie Zahlen enthalten</translation>
    </message>
    <message>
        <source>Header</source>
        <translation>Kopfzeile</translation>
    </message>
    <message>
        <source>Whether the first row names the columns. auto compares it with the rows below</source>
        <translation>Ob die erste Zeile die Spalten benennt. auto vergleicht sie mit den Zeilen darunter</translation>
    </message>
    <message>
        <source>Table reader</source>
        <translation>Tabellenleser</translation>
    </message>
    <message>
        <source>1 reads a table as Paceline 0.1 did, with row counters as inputs. Resuming a run of 0.1 sets it</source>
        <translation>1 liest eine Tabelle wie Paceline 0.1, mit Zeilenzählern als Eingaben. Das Fortsetzen eines Laufs von 0.1 stellt es ein</translation>
    </message>
    <message>
        <source>Drop the last batch</source>
        <translation>Letzten Batch weglassen</translation>
    </message>
    <message>
        <source>Leaves out an epoch&apos;s last global batch if it isn&apos;t full</source>
        <translation>Lässt den letzten globalen Batch einer Epoche weg, wenn er nicht voll ist</translation>
    </message>
    <message>
        <source>Also copied</source>
        <translation>Zusätzlich kopiert</translation>
    </message>
    <message>
        <source>Patterns, as in .gitignore, that are copied although they are ignored or in a hidden folder</source>
        <translation>Muster wie in .gitignore für alles, was kopiert wird, obwohl es ignoriert ist oder in einem versteckten Ordner liegt</translation>
    </message>
    <message>
        <source>Each run gets a directory of its own in this folder</source>
        <translation>Jeder Lauf erhält in diesem Ordner ein eigenes Verzeichnis</translation>
    </message>
    <message>
        <source>How much of the files that your code writes is fetched from each SSH host. &apos;paceline fetch&apos; gets the rest</source>
        <translation>Wie viel von den Dateien, die Ihr Code schreibt, von jedem SSH-Host geholt wird. &apos;paceline fetch&apos; holt den Rest</translation>
    </message>
    <message>
        <source>Records when each rank computes, communicates and waits. Metrics are recorded either way</source>
        <translation>Zeichnet auf, wann jeder Rang rechnet, kommuniziert und wartet. Metriken werden in jedem Fall aufgezeichnet</translation>
    </message>
    <message>
        <source>The epochs between checkpoints; 0 turns these off. A checkpoint is also saved at the end, on stopping and on a failure</source>
        <translation>Die Epochen zwischen Checkpoints; 0 schaltet diese ab. Ein Checkpoint wird auch am Ende, beim Stoppen und bei einem Fehler gespeichert</translation>
    </message>
    <message>
        <source>The steps between further checkpoints within an epoch</source>
        <translation>Die Schritte zwischen weiteren Checkpoints innerhalb einer Epoche</translation>
    </message>
    <message>
        <source>The longest time between checkpoints; 0 sets no limit. auto is 10 minutes, or longer if saving would take over 2% of the time</source>
        <translation>Die längste Zeit zwischen Checkpoints; 0 setzt keine Grenze. auto bedeutet 10 Minuten oder länger, falls das Speichern über 2 % der Zeit bräuchte</translation>
    </message>
    <message>
        <source>Checkpoints to keep</source>
        <translation>Behaltene Checkpoints</translation>
    </message>
    <message>
        <source>How many of the newest checkpoints and artifacts are kept. The best one is kept as well</source>
        <translation>Wie viele der neuesten Checkpoints und Artefakte behalten werden. Der beste bleibt zusätzlich erhalten</translation>
    </message>
    <message>
        <source>The type that published weights are converted to</source>
        <translation>Der Typ, in den veröffentlichte Gewichte umgewandelt werden</translation>
    </message>
    <message>
        <source>Artifacts are stored in chunks of this size</source>
        <translation>Artefakte werden in Blöcken dieser Größe gespeichert</translation>
    </message>
    <message>
        <source>Data parallelism</source>
        <translation>Datenparallelität</translation>
    </message>
    <message>
        <source>sync all-reduces the gradients in every step, like DDP. cadence is Local SGD: each rank trains as many batches as suit its speed, and then the weights are averaged. async is Local SGD with the all-reduce in the background</source>
        <translation>sync führt wie DDP in jedem Schritt ein All-Reduce der Gradienten aus. cadence ist Local SGD: Jeder Rang trainiert so viele Batches, wie zu seiner Geschwindigkeit passen, dann werden die Gewichte gemittelt. async ist Local SGD mit dem All-Reduce im Hintergrund</translation>
    </message>
    <message>
        <source>Local SGD round</source>
        <translation>Local-SGD-Runde</translation>
    </message>
    <message>
        <source>Local steps</source>
        <translation>Lokale Schritte</translation>
    </message>
    <message>
        <source>The batches that the slowest rank trains in a round. Paceline adapts this to the overhead target; a number sets both its start and its minimum</source>
        <translation>Die Batches, die der langsamste Rang in einer Runde trainiert. Paceline passt dies an das Overhead-Ziel an; eine Zahl legt Startwert und Minimum fest</translation>
    </message>
    <message>
        <source>Most local steps</source>
        <translation>Max. lokale Schritte</translation>
    </message>
    <message>
        <source>The number of local steps never grows past this</source>
        <translation>Die Zahl der lokalen Schritte wächst nie darüber hinaus</translation>
    </message>
    <message>
        <source>The time that the all-reduce may take, as a fraction of a round&apos;s training time. Above it, rounds get longer</source>
        <translation>Die Zeit, die das All-Reduce dauern darf, als Anteil der Trainingszeit einer Runde. Darüber werden die Runden länger</translation>
    </message>
    <message>
        <source>How far a replica&apos;s weights may drift from the average, relative to its norm. Above this, rounds stop growing; above twice this, they are halved</source>
        <translation>Wie weit die Gewichte eines Replikats vom Mittel abweichen dürfen, relativ zu dessen Norm. Darüber wachsen die Runden nicht mehr; über dem Doppelten werden sie halbiert</translation>
    </message>
    <message>
        <source>Fixes each replica&apos;s share of the samples. Give one number per replica, and larger ones to faster replicas</source>
        <translation>Legt den Anteil jedes Replikats an den Samples fest. Geben Sie eine Zahl pro Replikat an, schnelleren eine größere</translation>
    </message>
    <message>
        <source>Clips the norm of the all-reduced gradient under sync, and of each rank&apos;s own gradient under Local SGD</source>
        <translation>Begrenzt unter sync die Norm des Gradienten nach dem All-Reduce, unter Local SGD die des eigenen Gradienten jedes Rangs</translation>
    </message>
    <message>
        <source>The learning rate is multiplied by 1 + this x (replicas - 1), so 1 gives linear scaling</source>
        <translation>Die Lernrate wird mit 1 + Wert x (Replikate - 1) multipliziert; 1 ergibt also lineare Skalierung</translation>
    </message>
    <message>
        <source>Treats each round&apos;s change of the averaged weights as a gradient, and applies momentum to it, as SlowMo and DiLoCo do</source>
        <translation>Behandelt die Änderung der gemittelten Gewichte in jeder Runde als Gradienten und wendet Momentum darauf an, wie SlowMo und DiLoCo</translation>
    </message>
    <message>
        <source>Outer learning rate</source>
        <translation>Äußere Lernrate</translation>
    </message>
    <message>
        <source>Sends 16 bits a value, and adds the rounding error to the next all-reduce</source>
        <translation>Sendet 16 Bit pro Wert und addiert den Rundungsfehler zum nächsten All-Reduce</translation>
    </message>
    <message>
        <source>A shorthand for backend and policy, such as sync, nccl-sync or cpu-cadence. solo-N makes rank N train alone</source>
        <translation>Eine Kurzform für Backend und Strategie, etwa sync, nccl-sync oder cpu-cadence. Mit solo-N trainiert Rang N allein</translation>
    </message>
    <message>
        <source>Load balancing</source>
        <translation>Lastverteilung</translation>
    </message>
    <message>
        <source>Adaptive shares</source>
        <translation>Adaptive Anteile</translation>
    </message>
    <message>
        <source>Keeps adjusting each rank&apos;s share of the samples to its measured speed. auto is on, unless the policy is sync or the shares are fixed</source>
        <translation>Passt den Anteil jedes Rangs an den Samples laufend an seine gemessene Geschwindigkeit an. auto ist an, außer bei der Strategie sync oder festen Anteilen</translation>
    </message>
    <message>
        <source>A rank that you know to be slow. It gets a smaller share until the speeds have been measured</source>
        <translation>Ein Rang, von dem Sie wissen, dass er langsam ist. Er erhält einen kleineren Anteil, bis die Geschwindigkeiten gemessen sind</translation>
    </message>
    <message>
        <source>How many times as fast as the slow rank the other ranks are</source>
        <translation>Wievielmal so schnell wie der langsame Rang die anderen Ränge sind</translation>
    </message>
    <message>
        <source>How many more batches than the slowest rank any rank may train in a round</source>
        <translation>Wie viele Batches mehr als der langsamste Rang ein Rang in einer Runde trainieren darf</translation>
    </message>
    <message>
        <source>A rank that keeps the others waiting this long is reported as late</source>
        <translation>Ein Rang, der die anderen so lange warten lässt, wird als verspätet gemeldet</translation>
    </message>
    <message>
        <source>The number of pipeline stages. Each is a range of consecutive layers on its own device</source>
        <translation>Die Zahl der Pipeline-Stufen. Jede ist eine Folge benachbarter Schichten auf einem eigenen Gerät</translation>
    </message>
    <message>
        <source>The order of forward and backward passes. 1f1b holds fewer activations than gpipe. interleaved gives each device several stages, and idles less</source>
        <translation>Die Reihenfolge der Vorwärts- und Rückwärtsdurchläufe. 1f1b hält weniger Aktivierungen als gpipe. interleaved gibt jedem Gerät mehrere Stufen und hat weniger Leerlauf</translation>
    </message>
    <message>
        <source>How many micro-batches a replica&apos;s batch is split into; by default four for each device of the pipeline</source>
        <translation>In wie viele Micro-Batches der Batch eines Replikats geteilt wird; standardmäßig vier je Gerät der Pipeline</translation>
    </message>
    <message>
        <source>Micro-batch size</source>
        <translation>Micro-Batch-Größe</translation>
    </message>
    <message>
        <source>The largest size of a micro-batch. Give this or the number of micro-batches</source>
        <translation>Die Höchstgröße eines Micro-Batches. Geben Sie diese oder die Zahl der Micro-Batches an</translation>
    </message>
    <message>
        <source>Tensor parallelism</source>
        <translation>Tensorparallelität</translation>
    </message>
    <message>
        <source>The tensor-parallel size: how many ranks share each linear layer and transformer block of a built-in model</source>
        <translation>Die tensorparallele Größe: wie viele Ränge sich jede lineare Schicht und jeden Transformer-Block eines eingebauten Modells teilen</translation>
    </message>
    <message>
        <source>Splits linear layers by output features (column) or by input features (row). auto pairs a column split with a row split</source>
        <translation>Teilt lineare Schichten nach Ausgabe-Features (column) oder Eingabe-Features (row). auto kombiniert je eine Spalten- mit einer Zeilenteilung</translation>
    </message>
    <message>
        <source>The device of each stage, as host/device or a rank&apos;s number; by default the stages follow the order of the ranks</source>
        <translation>Das Gerät jeder Stufe, als Host/Gerät oder Rangnummer; standardmäßig folgen die Stufen der Reihenfolge der Ränge</translation>
    </message>
    <message>
        <source>Tensor-parallel devices</source>
        <translation>Tensorparallele Geräte</translation>
    </message>
    <message>
        <source>The device of each tensor-parallel rank, as host/device or a rank&apos;s number, listed stage after stage</source>
        <translation>Das Gerät jedes tensorparallelen Rangs, als Host/Gerät oder Rangnummer, Stufe für Stufe aufgelistet</translation>
    </message>
    <message>
        <source>Maps a layer&apos;s number or name to its place: auto, {stage: N}, {device: D} or {split: [D, ...]}</source>
        <translation>Ordnet der Nummer oder dem Namen einer Schicht ihren Platz zu: auto, {stage: N}, {device: D} oder {split: [D, ...]}</translation>
    </message>
    <message>
        <source>The machines that the ranks run on; by default this machine alone</source>
        <translation>Die Rechner, auf denen die Ränge laufen; standardmäßig nur dieser Rechner</translation>
    </message>
    <message>
        <source>The name that is shown beside the host&apos;s ranks</source>
        <translation>Der Name, der neben den Rängen des Hosts angezeigt wird</translation>
    </message>
    <message>
        <source>An SSH alias or user@host:port. Leave it out for this machine</source>
        <translation>Ein SSH-Alias oder user@host:port. Für diesen Rechner weglassen</translation>
    </message>
    <message>
        <source>Each entry starts one rank: cuda:N, cpu, or cpu:0-3 to pin it to cores. auto takes every free GPU, or else one CPU rank</source>
        <translation>Jeder Eintrag startet einen Rang: cuda:N, cpu oder cpu:0-3, um ihn an Kerne zu binden. auto nimmt jede freie GPU, sonst einen CPU-Rang</translation>
    </message>
    <message>
        <source>The most samples that a rank of this host computes at once. A larger batch is split, and its gradients are accumulated</source>
        <translation>Die Höchstzahl an Samples, die ein Rang dieses Hosts auf einmal rechnet. Ein größerer Batch wird geteilt, und seine Gradienten werden akkumuliert</translation>
    </message>
    <message>
        <source>Where Paceline keeps its files on the host; by default ~/.local/share/paceline</source>
        <translation>Wo Paceline seine Dateien auf dem Host ablegt; standardmäßig ~/.local/share/paceline</translation>
    </message>
    <message>
        <source>Where the host already has the data set, so that it isn&apos;t copied</source>
        <translation>Wo der Datensatz auf dem Host bereits liegt, sodass er nicht kopiert wird</translation>
    </message>
    <message>
        <source>Extra environment variables for this host&apos;s ranks, such as NCCL_DEBUG</source>
        <translation>Zusätzliche Umgebungsvariablen für die Ränge dieses Hosts, etwa NCCL_DEBUG</translation>
    </message>
    <message>
        <source>The interpreter for hosts that name none; by default that of Paceline&apos;s own environment</source>
        <translation>Der Interpreter für Hosts, die keinen angeben; standardmäßig der aus Pacelines eigener Umgebung</translation>
    </message>
    <message>
        <source>An SSH configuration file to use in place of ~/.ssh/config</source>
        <translation>Eine SSH-Konfigurationsdatei, die anstelle von ~/.ssh/config verwendet wird</translation>
    </message>
    <message>
        <source>How many times a failed run is launched again, and how many times an hour a lost rank is restarted. By default 3, or 0 for a script</source>
        <translation>Wie oft ein fehlgeschlagener Lauf erneut gestartet wird und wie oft pro Stunde ein verlorener Rang neu startet. Standardmäßig 3, bei einem Skript 0</translation>
    </message>
    <message>
        <source>If fewer ranks than this remain, the run saves a checkpoint and is launched again</source>
        <translation>Bleiben weniger Ränge übrig, speichert der Lauf einen Checkpoint und wird erneut gestartet</translation>
    </message>
    <message>
        <source>Heartbeat timeout</source>
        <translation>Heartbeat-Timeout</translation>
    </message>
    <message>
        <source>A rank that sends no heartbeat for this long is dropped from the run</source>
        <translation>Ein Rang, der so lange keinen Heartbeat sendet, wird aus dem Lauf entfernt</translation>
    </message>
    <message>
        <source>Hang timeout</source>
        <translation>Timeout bei Stillstand</translation>
    </message>
    <message>
        <source>A rank that makes no progress for this long is dropped from the run</source>
        <translation>Ein Rang, der so lange keinen Fortschritt macht, wird aus dem Lauf entfernt</translation>
    </message>
    <message>
        <source>Isolation timeout</source>
        <translation>Timeout bei Isolation</translation>
    </message>
    <message>
        <source>A rank that can reach neither the other ranks nor the supervisor for this long saves a checkpoint and ends</source>
        <translation>Ein Rang, der so lange weder die anderen Ränge noch den Supervisor erreicht, speichert einen Checkpoint und beendet sich</translation>
    </message>
    <message>
        <source>The data is copied to each SSH host that has no data_root. Your own code finds its path in PACELINE_DATA</source>
        <translation>Die Daten werden auf jeden SSH-Host ohne data_root kopiert. Eigener Code findet ihren Pfad in PACELINE_DATA</translation>
    </message>
    <message>
        <source>The column to predict, by name or by number from 0; by default the one named label, target or class, or else the last</source>
        <translation>Die vorherzusagende Spalte, als Name oder Nummer ab 0; standardmäßig die mit dem Namen label, target oder class, sonst die letzte</translation>
    </message>
    <message>
        <source>The model&apos;s inputs, by name or by number from 0; by default all columns but row counters, dates and nearly unique text</source>
        <translation>Die Eingaben des Modells, als Namen oder Nummern ab 0; standardmäßig alle Spalten außer Zeilenzählern, Datumsangaben und fast eindeutigem Text</translation>
    </message>
    <message>
        <source>Columns to leave out of the model&apos;s inputs</source>
        <translation>Spalten, die nicht in die Eingaben des Modells eingehen</translation>
    </message>
    <message>
        <source>The length of each sample that is cut from the text</source>
        <translation>Die Länge jedes Samples, das aus dem Text geschnitten wird</translation>
    </message>
    <message>
        <source>The fraction of the samples that is held out for validation, if the folder has no validation files</source>
        <translation>Der Anteil der Samples, der zur Validierung zurückgehalten wird, falls der Ordner keine Validierungsdateien hat</translation>
    </message>
    <message>
        <source>Scales the inputs to mean 0 and standard deviation 1. If this is off, bytes are scaled to the range 0 to 1</source>
        <translation>Skaliert die Eingaben auf Mittelwert 0 und Standardabweichung 1. Ist dies aus, werden Bytes auf den Bereich 0 bis 1 skaliert</translation>
    </message>
    <message>
        <source>The run ends after this many steps. A step is one global batch</source>
        <translation>Der Lauf endet nach so vielen Schritten. Ein Schritt ist ein globaler Batch</translation>
    </message>
    <message>
        <source>By default 32, unless the global batch is given instead. A replica is one rank, or several in a model-parallel run</source>
        <translation>Standardmäßig 32, sofern nicht stattdessen der globale Batch angegeben ist. Ein Replikat ist ein Rang, in einem modellparallelen Lauf mehrere</translation>
    </message>
    <message>
        <source>The batch size summed over all replicas. Give this or the batch per replica</source>
        <translation>Die Batchgröße, summiert über alle Replikate. Geben Sie diese oder den Batch pro Replikat an</translation>
    </message>
    <message>
        <source>The base learning rate, before the schedule and any scaling by the number of replicas</source>
        <translation>Die Basislernrate, vor dem Schedule und einer Skalierung nach der Zahl der Replikate</translation>
    </message>
    <message>
        <source>The learning rate rises linearly over this many steps</source>
        <translation>Die Lernrate steigt über so viele Schritte linear an</translation>
    </message>
    <message>
        <source>Final learning rate</source>
        <translation>Endlernrate</translation>
    </message>
    <message>
        <source>The learning rate that the schedule reaches at the end of the run</source>
        <translation>Die Lernrate, die der Schedule am Ende des Laufs erreicht</translation>
    </message>
    <message>
        <source>Decay every</source>
        <translation>Senken alle</translation>
    </message>
    <message>
        <source>How long each learning rate is kept, like step_size of StepLR</source>
        <translation>Wie lange jede Lernrate beibehalten wird, wie step_size von StepLR</translation>
    </message>
    <message>
        <source>Decay factor</source>
        <translation>Senkungsfaktor</translation>
    </message>
    <message>
        <source>Multiplies the learning rate at each decay, like gamma of StepLR</source>
        <translation>Multipliziert die Lernrate bei jeder Senkung, wie gamma von StepLR</translation>
    </message>
    <message>
        <source>The optimiser has the same options and defaults as in torch.optim</source>
        <translation>Der Optimierer hat dieselben Optionen und Standardwerte wie in torch.optim</translation>
    </message>
    <message>
        <source>Gradient accumulation</source>
        <translation>Gradientenakkumulation</translation>
    </message>
    <message>
        <source>How many accumulation chunks a rank splits its batch into. The batch size stays the same, but it takes less memory</source>
        <translation>In wie viele Akkumulationsblöcke ein Rang seinen Batch teilt. Die Batchgröße bleibt gleich, braucht aber weniger Speicher</translation>
    </message>
    <message>
        <source>Worker processes that load samples for each rank, like num_workers of DataLoader</source>
        <translation>Worker-Prozesse, die für jeden Rang Samples laden, wie num_workers von DataLoader</translation>
    </message>
    <message>
        <source>A file with the initial weights, as safetensors or a PyTorch state dict</source>
        <translation>Eine Datei mit den Anfangsgewichten, als safetensors oder PyTorch-State-Dict</translation>
    </message>
    <message>
        <source>Determines the initial weights, the order of the samples, and dropout</source>
        <translation>Bestimmt die Anfangsgewichte, die Reihenfolge der Samples und das Dropout</translation>
    </message>
    <message>
        <source>Trains on the samples in a new order in each epoch</source>
        <translation>Trainiert die Samples in jeder Epoche in neuer Reihenfolge</translation>
    </message>
    <message>
        <source>Ends each epoch after at most this many steps</source>
        <translation>Beendet jede Epoche nach höchstens so vielen Schritten</translation>
    </message>
    <message>
        <source>Uses Nesterov momentum, which needs a momentum above 0 and no dampening</source>
        <translation>Verwendet Nesterov-Momentum, das ein Momentum über 0 und keine Dämpfung voraussetzt</translation>
    </message>
    <message>
        <source>Is added to the denominator of Adam&apos;s update, for numerical stability</source>
        <translation>Wird für die numerische Stabilität zum Nenner von Adams Update addiert</translation>
    </message>
    <message>
        <source>Uses the largest second moment so far in place of the current one</source>
        <translation>Verwendet das bisher größte zweite Moment anstelle des aktuellen</translation>
    </message>
    <message>
        <source>The layers of a built-in model. Each takes the output of the one before it, unless it names its inputs</source>
        <translation>Die Schichten eines eingebauten Modells. Jede erhält die Ausgabe der vorigen, sofern sie ihre Eingaben nicht nennt</translation>
    </message>
    <message>
        <source>Use cross_entropy for classification, and mse for regression</source>
        <translation>Verwenden Sie cross_entropy für Klassifikation und mse für Regression</translation>
    </message>
    <message>
        <source>Your own settings, which are passed to the factory</source>
        <translation>Ihre eigenen Einstellungen, die an die Factory übergeben werden</translation>
    </message>
    <message>
        <source>The script&apos;s command-line arguments</source>
        <translation>Die Befehlszeilenargumente des Skripts</translation>
    </message>
    <message>
        <source>Folders of code that are copied at launch and put on Python&apos;s module path; by default the run file&apos;s folder, or the script&apos;s if it lies outside that</source>
        <translation>Ordner mit Code, die beim Start kopiert und in Pythons Modulpfad aufgenommen werden; standardmäßig der Ordner der Laufdatei oder, falls es außerhalb liegt, der des Skripts</translation>
    </message>
    <message>
        <source>Python packages that each host must have. They are checked before the launch</source>
        <translation>Python-Pakete, die jeder Host haben muss. Sie werden vor dem Start geprüft</translation>
    </message>
    <message>
        <source>The kind of device that the workload needs. A run with ranks on other devices is refused</source>
        <translation>Die Geräteart, die der Workload braucht. Ein Lauf mit Rängen auf anderen Geräten wird abgelehnt</translation>
    </message>
    <message>
        <source>Whether the metric&apos;s lowest or highest value is the best. auto uses its name: min for a loss, max for an accuracy</source>
        <translation>Ob der niedrigste oder der höchste Wert der Metrik der beste ist. auto richtet sich nach ihrem Namen: min für einen Loss, max für eine Genauigkeit</translation>
    </message>
    <message>
        <source>Paceline&apos;s folder</source>
        <translation>Paceline-Ordner</translation>
    </message>
    <message>
        <source>Network</source>
        <translation>Netzwerk</translation>
    </message>
    <message>
        <source>private encrypts the traffic between hosts, and finds a route through any firewall. trusted connects the ranks directly and without encryption, for a VPN or InfiniBand</source>
        <translation>private verschlüsselt den Datenverkehr zwischen den Hosts und findet eine Route durch jede Firewall. trusted verbindet die Ränge direkt und unverschlüsselt, für ein VPN oder InfiniBand</translation>
    </message>
    <message>
        <source>Write in the background</source>
        <translation>Im Hintergrund schreiben</translation>
    </message>
    <message>
        <source>Trains on while a checkpoint is written, if the host has the memory for a copy of it</source>
        <translation>Trainiert weiter, während ein Checkpoint geschrieben wird, sofern der Host Speicher für eine Kopie hat</translation>
    </message>
    <message>
        <source>The type in which the forward and backward passes compute. The weights stay fp32. auto takes bf16 or fp16 if all devices compute fast in it</source>
        <translation>Der Typ, in dem Vorwärts- und Rückwärtsdurchlauf rechnen. Die Gewichte bleiben fp32. auto nimmt bf16 oder fp16, wenn alle Geräte darin schnell rechnen</translation>
    </message>
    <message>
        <source>Compile the model</source>
        <translation>Modell kompilieren</translation>
    </message>
    <message>
        <source>Runs the model through torch.compile. The first step then takes much longer</source>
        <translation>Führt das Modell durch torch.compile aus. Der erste Schritt dauert dann viel länger</translation>
    </message>
    <message>
        <source>TF32</source>
        <translation>TF32</translation>
    </message>
    <message>
        <source>Lets Ampere and newer GPUs round fp32 inputs to 10 bits, which is faster. auto keeps PyTorch&apos;s default: in convolutions, but not in matrix products</source>
        <translation>Lässt GPUs ab Ampere fp32-Eingaben auf 10 Bit runden, was schneller ist. auto behält PyTorchs Vorgabe: bei Faltungen, aber nicht bei Matrixprodukten</translation>
    </message>
    <message>
        <source>cuDNN benchmark</source>
        <translation>cuDNN-Benchmark</translation>
    </message>
    <message>
        <source>Lets cuDNN time its convolution algorithms for each new shape, and take the fastest</source>
        <translation>Lässt cuDNN seine Faltungsalgorithmen für jede neue Form messen und den schnellsten nehmen</translation>
    </message>
    <message>
        <source>Split when out of memory</source>
        <translation>Bei Speichermangel aufteilen</translation>
    </message>
    <message>
        <source>Lets a rank that runs out of memory try again with smaller chunks, if a test shows the same loss</source>
        <translation>Lässt einen Rang, dem der Speicher ausgeht, es mit kleineren Teilstücken erneut versuchen, wenn ein Test denselben Verlust zeigt</translation>
    </message>
    <message>
        <source>How often the model is evaluated on the validation data, as it also is at the end. 0 turns evaluation off, unless eval_every_steps is given</source>
        <translation>Wie oft das Modell auf den Validierungsdaten evaluiert wird, außerdem am Ende. 0 schaltet die Evaluierung ab, sofern eval_every_steps nicht angegeben ist</translation>
    </message>
    <message>
        <source>Also evaluate every</source>
        <translation>Zusätzlich evaluieren alle</translation>
    </message>
    <message>
        <source>The steps between further evaluations within an epoch</source>
        <translation>Die Schritte zwischen zusätzlichen Evaluierungen innerhalb einer Epoche</translation>
    </message>
    <message>
        <source>Frozen weights</source>
        <translation>Eingefrorene Gewichte</translation>
    </message>
    <message>
        <source>store keeps them once for the whole run. rebuild keeps only their checksums, and relies on the workload to build the same weights again</source>
        <translation>store speichert sie einmal für den ganzen Lauf. rebuild speichert nur ihre Prüfsummen und verlässt sich darauf, dass der Workload dieselben Gewichte erneut erzeugt</translation>
    </message>
    <message>
        <source>Pretrained model</source>
        <translation>Vortrainiertes Modell</translation>
    </message>
    <message>
        <source>A name on the Hugging Face Hub, such as HuggingFaceTB/SmolLM2-135M-Instruct, or a folder</source>
        <translation>Ein Name auf dem Hugging Face Hub, etwa HuggingFaceTB/SmolLM2-135M-Instruct, oder ein Ordner</translation>
    </message>
    <message>
        <source>Method</source>
        <translation>Methode</translation>
    </message>
    <message>
        <source>lora trains a small adapter beside the frozen model, and full trains all weights</source>
        <translation>lora trainiert einen kleinen Adapter neben dem eingefrorenen Modell, full trainiert alle Gewichte</translation>
    </message>
    <message>
        <source>LoRA rank</source>
        <translation>LoRA-Rang</translation>
    </message>
    <message>
        <source>The inner size of the adapter&apos;s matrices, which peft calls r</source>
        <translation>Die innere Dimension der Matrizen des Adapters, in peft r genannt</translation>
    </message>
    <message>
        <source>LoRA alpha</source>
        <translation>LoRA-Alpha</translation>
    </message>
    <message>
        <source>Target modules</source>
        <translation>Zielmodule</translation>
    </message>
    <message>
        <source>The layers that get an adapter, such as q_proj; by default all linear layers but the output</source>
        <translation>Die Schichten, die einen Adapter erhalten, etwa q_proj; standardmäßig alle linearen Schichten außer der Ausgabeschicht</translation>
    </message>
    <message>
        <source>Gradient checkpointing</source>
        <translation>Gradient Checkpointing</translation>
    </message>
    <message>
        <source>Computes the activations again in the backward pass, which is slower and takes less memory</source>
        <translation>Berechnet die Aktivierungen im Rückwärtsdurchlauf neu, was langsamer ist und weniger Speicher braucht</translation>
    </message>
    <message>
        <source>Sample answers</source>
        <translation>Beispielantworten</translation>
    </message>
    <message>
        <source>Prompts</source>
        <translation>Prompts</translation>
    </message>
    <message>
        <source>The model answers these at each validation; by default three prompts of the validation data</source>
        <translation>Das Modell beantwortet sie bei jeder Validierung; standardmäßig drei Prompts aus den Validierungsdaten</translation>
    </message>
    <message>
        <source>Longest answer</source>
        <translation>Maximale Antwortlänge</translation>
    </message>
    <message>
        <source>Each answer ends after at most this many tokens. 0 turns the answers off</source>
        <translation>Jede Antwort endet nach höchstens so vielen Tokens. 0 schaltet die Antworten ab</translation>
    </message>
    <message>
        <source>tokens</source>
        <translation>Tokens</translation>
    </message>
    <message>
        <source>Model details</source>
        <translation>Modelldetails</translation>
    </message>
    <message>
        <source>Revision</source>
        <translation>Revision</translation>
    </message>
    <message>
        <source>A branch, tag or commit on the hub; by default main. A run keeps the commit that it began with</source>
        <translation>Ein Branch, Tag oder Commit auf dem Hub; standardmäßig main. Ein Lauf behält den Commit, mit dem er begonnen hat</translation>
    </message>
    <message>
        <source>Type of the frozen weights</source>
        <translation>Typ der eingefrorenen Gewichte</translation>
    </message>
    <message>
        <source>auto is the type of training.precision. Trained weights are always fp32</source>
        <translation>auto ist der Typ von training.precision. Trainierte Gewichte sind immer fp32</translation>
    </message>
    <message>
        <source>LoRA dropout</source>
        <translation>LoRA-Dropout</translation>
    </message>
    <message>
        <source>The dropout on the adapter&apos;s inputs</source>
        <translation>Das Dropout auf den Eingaben des Adapters</translation>
    </message>
    <message>
        <source>Run the model&apos;s own code</source>
        <translation>Eigenen Code des Modells ausführen</translation>
    </message>
    <message>
        <source>Lets Python code that comes with the model run on every host. Turn it on only if you trust its author</source>
        <translation>Erlaubt, dass mit dem Modell gelieferter Python-Code auf jedem Host läuft. Schalten Sie das nur ein, wenn Sie seinem Autor vertrauen</translation>
    </message>
    <message>
        <source>Records</source>
        <translation>Einträge</translation>
    </message>
    <message>
        <source>Task</source>
        <translation>Aufgabe</translation>
    </message>
    <message>
        <source>causal_lm learns to write, and classification to label a text. auto decides by the columns</source>
        <translation>causal_lm lernt zu schreiben, classification lernt, einem Text ein Label zu geben. auto entscheidet anhand der Spalten</translation>
    </message>
    <message>
        <source>Longest record</source>
        <translation>Maximale Eintragslänge</translation>
    </message>
    <message>
        <source>Longer records are cut short. The model&apos;s own limit applies if it is lower</source>
        <translation>Längere Einträge werden gekürzt. Ist das Limit des Modells niedriger, gilt dieses</translation>
    </message>
    <message>
        <source>Text column</source>
        <translation>Textspalte</translation>
    </message>
    <message>
        <source>The column with plain text, or with the text to classify; by default the one named text</source>
        <translation>Die Spalte mit reinem Text oder mit dem zu klassifizierenden Text; standardmäßig die Spalte namens text</translation>
    </message>
    <message>
        <source>The column with the class of each text; by default the one named label</source>
        <translation>Die Spalte mit der Klasse jedes Texts; standardmäßig die Spalte namens label</translation>
    </message>
    <message>
        <source>Chat template</source>
        <translation>Chat-Template</translation>
    </message>
    <message>
        <source>A Jinja template that replaces the model&apos;s own, or stands in if the model has none</source>
        <translation>Ein Jinja-Template, das an die Stelle des modelleigenen tritt oder einspringt, wenn das Modell keines hat</translation>
    </message>
    <message>
        <source>Stop early after</source>
        <translation>Early Stopping nach</translation>
    </message>
    <message>
        <source>The run ends once this many validations in a row have not improved on training.best_metric</source>
        <translation>Der Lauf endet, sobald so viele Validierungen in Folge training.best_metric nicht verbessert haben</translation>
    </message>
    <message>
        <source>validations</source>
        <translation>Validierungen</translation>
    </message>
    <message>
        <source>How the learning rate changes after the warm-up. plateau lowers it when training.best_metric stops improving</source>
        <translation>Wie sich die Lernrate nach dem Warm-up ändert. plateau senkt sie, wenn sich training.best_metric nicht mehr verbessert</translation>
    </message>
    <message>
        <source>Decay after</source>
        <translation>Senken nach</translation>
    </message>
    <message>
        <source>How many validations without an improvement are allowed before a decay, like patience of ReduceLROnPlateau</source>
        <translation>Wie viele Validierungen ohne Verbesserung vor einer Senkung erlaubt sind, wie patience von ReduceLROnPlateau</translation>
    </message>
    <message>
        <source>The adapter&apos;s output is scaled by alpha divided by the rank</source>
        <translation>Die Ausgabe des Adapters wird mit Alpha geteilt durch den LoRA-Rang skaliert</translation>
    </message>
</context>
<context>
    <name>paceline::Figures</name>
    <message>
        <source>Epoch %1 of %2</source>
        <translation>Epoche %1 von %2</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>Zeit</translation>
    </message>
    <message>
        <source>Throughput</source>
        <translation>Durchsatz</translation>
    </message>
    <message>
        <source>samples/s</source>
        <translation>Samples/s</translation>
    </message>
    <message>
        <source>Idle</source>
        <translation>Leerlauf</translation>
    </message>
    <message>
        <source>Loss</source>
        <translation>Loss</translation>
    </message>
    <message>
        <source>val %1</source>
        <translation>Val. %1</translation>
    </message>
    <message>
        <source>Val. accuracy</source>
        <translation>Val.-Genauigkeit</translation>
    </message>
    <message>
        <source>Divergence</source>
        <translation>Divergenz</translation>
    </message>
    <message>
        <source>of %1</source>
        <translation>von %1</translation>
    </message>
    <message>
        <source>weights</source>
        <translation>Gewichte</translation>
    </message>
    <message>
        <source>gradients</source>
        <translation>Gradienten</translation>
    </message>
    <message>
        <source>trained</source>
        <translation>trainiert</translation>
    </message>
    <message>
        <source>left</source>
        <translation>übrig</translation>
    </message>
    <message>
        <source>No progress for</source>
        <translation>Kein Fortschritt seit</translation>
    </message>
    <message>
        <source>%1 overhead</source>
        <translation>%1 Overhead</translation>
    </message>
    <message>
        <source>Rank</source>
        <translation>Rang</translation>
    </message>
    <message>
        <source>Device</source>
        <translation>Gerät</translation>
    </message>
    <message>
        <source>Samples/s</source>
        <translation>Samples/s</translation>
    </message>
    <message>
        <source>Share</source>
        <translation>Anteil</translation>
    </message>
    <message>
        <source>Waiting</source>
        <translation>Warten</translation>
    </message>
    <message>
        <source>Host memory</source>
        <translation>Hostspeicher</translation>
    </message>
    <message>
        <source>State</source>
        <translation>Status</translation>
    </message>
    <message>
        <source>GPU use</source>
        <translation>GPU-Last</translation>
    </message>
    <message>
        <source>GPU memory</source>
        <translation>GPU-Speicher</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1 von %2</translation>
    </message>
    <message>
        <source>Event</source>
        <translation>Ereignis</translation>
    </message>
    <message>
        <source>Step</source>
        <translation>Schritt</translation>
    </message>
    <message>
        <source>Verdict</source>
        <translation>Befund</translation>
    </message>
    <message>
        <source>Host</source>
        <translation>Host</translation>
    </message>
    <message>
        <source>Processor</source>
        <translation>Prozessor</translation>
    </message>
    <message>
        <source>PyTorch</source>
        <translation>PyTorch</translation>
    </message>
    <message>
        <source>Python</source>
        <translation>Python</translation>
    </message>
    <message>
        <source>Cores</source>
        <translation>Kerne</translation>
    </message>
    <message>
        <source>CPU</source>
        <translation>CPU</translation>
    </message>
    <message>
        <source>Memory</source>
        <translation>Speicher</translation>
    </message>
    <message>
        <source>Network</source>
        <translation>Netzwerk</translation>
    </message>
    <message>
        <source>Clock offset</source>
        <translation>Uhrversatz</translation>
    </message>
    <message>
        <source>%1 ± %2 ms</source>
        <translation>%1 ± %2 ms</translation>
    </message>
    <message>
        <source>%1/s</source>
        <translation>%1/s</translation>
    </message>
    <message>
        <source>Size</source>
        <translation>Größe</translation>
    </message>
    <message>
        <source>Published weights</source>
        <translation>Veröffentlichte Gewichte</translation>
    </message>
    <message>
        <source>File</source>
        <translation>Datei</translation>
    </message>
    <message>
        <source>%1 of %2 ranks</source>
        <translation>%1 von %2 Rängen</translation>
    </message>
    <message>
        <source>Timeline</source>
        <translation>Zeitleiste</translation>
    </message>
    <message>
        <source>Validation</source>
        <translation>Validierung</translation>
    </message>
    <message>
        <source>best · %1</source>
        <translation>Bestwert · %1</translation>
    </message>
    <message>
        <source>Loss, optimiser %1</source>
        <translation>Loss, Optimierer %1</translation>
    </message>
    <message>
        <source>New local steps</source>
        <translation>Neue lokale Schritte</translation>
    </message>
    <message>
        <source>Scaling efficiency</source>
        <translation>Skalierungseffizienz</translation>
    </message>
    <message>
        <source>Local steps</source>
        <translation>Lokale Schritte</translation>
    </message>
    <message>
        <source>Local steps, held</source>
        <translation>Lokale Schritte, gehalten</translation>
    </message>
    <message>
        <source>Local steps, halved</source>
        <translation>Lokale Schritte, halbiert</translation>
    </message>
    <message>
        <source>Local steps, pinned</source>
        <translation>Lokale Schritte, fixiert</translation>
    </message>
    <message>
        <source>Tokens/s</source>
        <translation>Tokens/s</translation>
    </message>
    <message>
        <source>tokens/s</source>
        <translation>Tokens/s</translation>
    </message>
</context>
<context>
    <name>paceline::FileExport</name>
    <message>
        <source>Replace the file</source>
        <translation>Datei ersetzen</translation>
    </message>
    <message>
        <source>%1 exists already. Replace it?</source>
        <translation>%1 existiert bereits. Ersetzen?</translation>
    </message>
    <message>
        <source>Cancelling the export…</source>
        <translation>Der Export wird abgebrochen…</translation>
    </message>
    <message>
        <source>Writing %1…</source>
        <translation>%1 wird geschrieben…</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Abbrechen</translation>
    </message>
    <message>
        <source>An export is still being written.</source>
        <translation>Ein Export wird noch geschrieben.</translation>
    </message>
    <message>
        <source>Wrote %1</source>
        <translation>%1 wurde geschrieben</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>Öffnen</translation>
    </message>
    <message>
        <source>Open its folder</source>
        <translation>Ordner öffnen</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>Schließen</translation>
    </message>
</context>
<context>
    <name>paceline::FindingList</name>
    <message>
        <source>Hide what passed</source>
        <translation>Bestandenes ausblenden</translation>
    </message>
    <message>
        <source>Show what passed (%1)</source>
        <translation>Bestandenes zeigen (%1)</translation>
    </message>
</context>
<context>
    <name>paceline::FolderExport</name>
    <message>
        <source>An export is still being written.</source>
        <translation>Ein Export wird noch geschrieben.</translation>
    </message>
    <message>
        <source>Export the best merged model for transformers…</source>
        <translation>Das beste zusammengeführte Modell für transformers exportieren…</translation>
    </message>
    <message>
        <source>Export the merged model for transformers…</source>
        <translation>Zusammengeführtes Modell für transformers exportieren…</translation>
    </message>
    <message>
        <source>Export the best adapter for peft…</source>
        <translation>Den besten Adapter für peft exportieren…</translation>
    </message>
    <message>
        <source>Export the adapter for peft…</source>
        <translation>Adapter für peft exportieren…</translation>
    </message>
    <message>
        <source>Export the best model for transformers…</source>
        <translation>Das beste Modell für transformers exportieren…</translation>
    </message>
    <message>
        <source>Export the model for transformers…</source>
        <translation>Modell für transformers exportieren…</translation>
    </message>
    <message>
        <source>Export the best model with the workload&apos;s export()…</source>
        <translation>Das beste Modell mit export() des Workloads exportieren…</translation>
    </message>
    <message>
        <source>Export the model with the workload&apos;s export()…</source>
        <translation>Modell mit export() des Workloads exportieren…</translation>
    </message>
    <message>
        <source>Choose where to put the folder %1</source>
        <translation>Speicherort für den Ordner %1 wählen</translation>
    </message>
    <message>
        <source>Writing %1…</source>
        <translation>%1 wird geschrieben…</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Abbrechen</translation>
    </message>
    <message>
        <source>Cancelling the export…</source>
        <translation>Der Export wird abgebrochen…</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>Öffnen</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>Schließen</translation>
    </message>
    <message>
        <source>The export was cancelled.</source>
        <translation>Der Export wurde abgebrochen.</translation>
    </message>
    <message>
        <source>Install and export</source>
        <translation>Installieren und exportieren</translation>
    </message>
    <message>
        <source>%1 holds other files. The export would replace those that have the same names as its own.</source>
        <translation>%1 enthält andere Dateien. Der Export würde diejenigen ersetzen, die wie seine eigenen heißen.</translation>
    </message>
    <message>
        <source>Export there anyway</source>
        <translation>Trotzdem dorthin exportieren</translation>
    </message>
</context>
<context>
    <name>paceline::HistoryView</name>
    <message>
        <source>Compare</source>
        <translation>Vergleichen</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>Öffnen</translation>
    </message>
    <message>
        <source>Search the runs</source>
        <translation>Läufe durchsuchen</translation>
    </message>
    <message>
        <source>Search names, tags and notes</source>
        <translation>In Namen, Tags und Notizen suchen</translation>
    </message>
    <message>
        <source>Every word must match. Also: tag:baseline, training.lr=0.01</source>
        <translation>Jedes Wort muss vorkommen. Auch möglich: tag:baseline, training.lr=0.01</translation>
    </message>
    <message>
        <source>Open a directory…</source>
        <translation>Verzeichnis öffnen…</translation>
    </message>
    <message>
        <source>Sweep…</source>
        <translation>Sweep…</translation>
    </message>
    <message>
        <source>Queues a run for each value of some settings, or for each policy.</source>
        <translation>Reiht für jeden Wert bestimmter Einstellungen oder für jede Strategie einen Lauf ein.</translation>
    </message>
    <message>
        <source>Runs</source>
        <translation>Läufe</translation>
    </message>
    <message>
        <source>Reading the runs…</source>
        <translation>Die Läufe werden gelesen…</translation>
    </message>
    <message>
        <source>Configure a run</source>
        <translation>Lauf einrichten</translation>
    </message>
    <message>
        <source>Try again</source>
        <translation>Erneut versuchen</translation>
    </message>
    <message>
        <source>The runs cannot be listed.</source>
        <translation>Die Läufe lassen sich nicht auflisten.</translation>
    </message>
    <message>
        <source>There are no runs yet.</source>
        <translation>Es gibt noch keine Läufe.</translation>
    </message>
    <message>
        <source>Open a run</source>
        <translation>Lauf öffnen</translation>
    </message>
    <message>
        <source>Show all runs</source>
        <translation>Alle Läufe zeigen</translation>
    </message>
    <message>
        <source>No run matches the search.</source>
        <translation>Kein Lauf passt zur Suche.</translation>
    </message>
    <message>
        <source>Select one run to open.</source>
        <translation>Wählen Sie zum Öffnen genau einen Lauf aus.</translation>
    </message>
    <message>
        <source>Tick from 2 to %1 runs to compare them.</source>
        <translation>Wählen Sie 2 bis %1 Läufe aus, um sie zu vergleichen.</translation>
    </message>
</context>
<context>
    <name>paceline::HostCard</name>
    <message>
        <source>More actions</source>
        <translation>Weitere Aktionen</translation>
    </message>
    <message>
        <source>Edit…</source>
        <translation>Bearbeiten…</translation>
    </message>
    <message>
        <source>Remember for other runs</source>
        <translation>Für andere Läufe merken</translation>
    </message>
    <message>
        <source>Use the saved settings in this run</source>
        <translation>Gespeicherte Einstellungen in diesem Lauf verwenden</translation>
    </message>
    <message>
        <source>Forget</source>
        <translation>Vergessen</translation>
    </message>
    <message>
        <source>Connect again</source>
        <translation>Neu verbinden</translation>
    </message>
    <message>
        <source>Use %1</source>
        <translation>%1 verwenden</translation>
    </message>
    <message>
        <source>this machine</source>
        <translation>dieser Rechner</translation>
    </message>
    <message>
        <source>over SSH</source>
        <translation>über SSH</translation>
    </message>
    <message>
        <source>Not checked</source>
        <translation>Nicht geprüft</translation>
    </message>
    <message>
        <source>Ready</source>
        <translation>Bereit</translation>
    </message>
    <message>
        <source>Warning</source>
        <translation>Warnung</translation>
    </message>
    <message>
        <source>Failed</source>
        <translation>Fehler</translation>
    </message>
    <message>
        <source>Not contacted</source>
        <translation>Nicht kontaktiert</translation>
    </message>
    <message>
        <source>Connecting…</source>
        <translation>Verbindet…</translation>
    </message>
    <message>
        <source>Online</source>
        <translation>Online</translation>
    </message>
    <message>
        <source>Not answering</source>
        <translation>Antwortet nicht</translation>
    </message>
    <message>
        <source>Needs a login</source>
        <translation>Anmeldung nötig</translation>
    </message>
    <message>
        <source>Offline</source>
        <translation>Offline</translation>
    </message>
    <message>
        <source>Installing…</source>
        <translation>Wird installiert…</translation>
    </message>
    <message>
        <source>Python %1</source>
        <translation>Python %1</translation>
    </message>
    <message>
        <source>PyTorch %1</source>
        <translation>PyTorch %1</translation>
    </message>
    <message>
        <source>CUDA %1</source>
        <translation>CUDA %1</translation>
    </message>
    <message>
        <source>no CUDA</source>
        <translation>kein CUDA</translation>
    </message>
    <message>
        <source>Python and PyTorch are not known yet</source>
        <translation>Python und PyTorch sind noch nicht bekannt</translation>
    </message>
    <message>
        <source>The run file says how to reach this host, so it is contacted only when you ask.</source>
        <translation>Die Laufdatei gibt vor, wie dieser Host erreicht wird; daher wird er nur auf Ihren Wunsch kontaktiert.</translation>
    </message>
    <message>
        <source>Connect</source>
        <translation>Verbinden</translation>
    </message>
    <message>
        <source>This run doesn&apos;t use the settings that you saved for this machine.</source>
        <translation>Dieser Lauf verwendet nicht die Einstellungen, die Sie für diesen Rechner gespeichert haben.</translation>
    </message>
    <message>
        <source>Use them</source>
        <translation>Verwenden</translation>
    </message>
    <message>
        <source>It asks for a password, or whether you trust its key.</source>
        <translation>Er fragt nach einem Passwort oder danach, ob Sie seinem Schlüssel vertrauen.</translation>
    </message>
    <message>
        <source>Log in</source>
        <translation>Anmelden</translation>
    </message>
    <message>
        <source>Try again</source>
        <translation>Erneut versuchen</translation>
    </message>
    <message>
        <source>Installing PyTorch…</source>
        <translation>PyTorch wird installiert…</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Abbrechen</translation>
    </message>
    <message>
        <source>No PyTorch 2.8 or newer was found. Paceline can download one into its own folder there.</source>
        <translation>Es wurde kein PyTorch 2.8 oder neuer gefunden. Paceline kann es dort in seinen eigenen Ordner herunterladen.</translation>
    </message>
    <message>
        <source>Install</source>
        <translation>Installieren</translation>
    </message>
</context>
<context>
    <name>paceline::HostForm</name>
    <message>
        <source>An alias, or user@host:port</source>
        <translation>Ein Alias oder user@host:port</translation>
    </message>
    <message>
        <source>Named after the host</source>
        <translation>Nach dem Host benannt</translation>
    </message>
    <message>
        <source>Hosts of the SSH configuration</source>
        <translation>Hosts der SSH-Konfiguration</translation>
    </message>
    <message>
        <source>Browse…</source>
        <translation>Auswählen…</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Abbrechen</translation>
    </message>
    <message>
        <source>SSH host</source>
        <translation>SSH-Host</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>Name</translation>
    </message>
    <message>
        <source>Python</source>
        <translation>Python</translation>
    </message>
    <message>
        <source>SSH configuration</source>
        <translation>SSH-Konfiguration</translation>
    </message>
    <message>
        <source>Choose an SSH configuration</source>
        <translation>SSH-Konfiguration wählen</translation>
    </message>
    <message>
        <source>Add a host</source>
        <translation>Host hinzufügen</translation>
    </message>
    <message>
        <source>Edit %1</source>
        <translation>%1 bearbeiten</translation>
    </message>
    <message>
        <source>Add</source>
        <translation>Hinzufügen</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>Speichern</translation>
    </message>
    <message>
        <source>%1 names no hosts. Type one in.</source>
        <translation>%1 nennt keine Hosts. Geben Sie einen ein.</translation>
    </message>
    <message>
        <source>All hosts of %1 are added. Type another in.</source>
        <translation>Alle Hosts aus %1 sind schon hinzugefügt. Geben Sie einen anderen ein.</translation>
    </message>
    <message>
        <source>Pick a host of %1, or type one in.</source>
        <translation>Wählen Sie einen Host aus %1 oder geben Sie einen ein.</translation>
    </message>
    <message>
        <source>Pick a host, or type an alias or user@host:port.</source>
        <translation>Wählen Sie einen Host oder geben Sie einen Alias oder user@host:port ein.</translation>
    </message>
    <message>
        <source>%1 is not a file. Correct it, or leave it empty for your own.</source>
        <translation>%1 ist keine Datei. Korrigieren Sie den Pfad oder lassen Sie ihn leer, um Ihre eigene zu verwenden.</translation>
    </message>
    <message>
        <source>Found automatically</source>
        <translation>Wird automatisch gefunden</translation>
    </message>
    <message>
        <source>Paceline&apos;s folder</source>
        <translation>Paceline-Ordner</translation>
    </message>
</context>
<context>
    <name>paceline::HostGrid</name>
    <message>
        <source>Hosts</source>
        <translation>Hosts</translation>
    </message>
    <message>
        <source>Add a host</source>
        <translation>Host hinzufügen</translation>
    </message>
    <message>
        <source>Any Linux machine that you reach with ssh can train beside this one.</source>
        <translation>Jeder Linux-Rechner, den Sie per ssh erreichen, kann mit diesem zusammen trainieren.</translation>
    </message>
    <message>
        <source>Edit this run file&apos;s hosts in Configure.</source>
        <translation>Bearbeiten Sie die Hosts dieser Laufdatei unter „Einrichten“.</translation>
    </message>
    <message>
        <source>No run file is open.</source>
        <translation>Keine Laufdatei geöffnet.</translation>
    </message>
    <message>
        <source>%1 is forgotten. Nothing on it was changed.</source>
        <translation>%1 ist nicht mehr gespeichert. Auf dem Host wurde nichts geändert.</translation>
    </message>
    <message>
        <source>These settings are the run file&apos;s. Save changes only the run file.</source>
        <translation>Diese Einstellungen gehören zur Laufdatei. Speichern ändert nur die Laufdatei.</translation>
    </message>
    <message>
        <source>These settings come from the run file. Save makes them your own, and connects with them.</source>
        <translation>Diese Einstellungen stammen aus der Laufdatei. Speichern übernimmt sie als Ihre eigenen und verbindet sich damit.</translation>
    </message>
</context>
<context>
    <name>paceline::HostList</name>
    <message>
        <source>Add a host</source>
        <translation>Host hinzufügen</translation>
    </message>
    <message>
        <source>Hosts</source>
        <translation>Hosts</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>Entfernen</translation>
    </message>
    <message>
        <source>Host %1</source>
        <translation>Host %1</translation>
    </message>
    <message>
        <source>Folders, address, environment</source>
        <translation>Ordner, Adresse, Umgebung</translation>
    </message>
    <message>
        <source>The run uses this machine: every free GPU, else one CPU rank.</source>
        <translation>Der Lauf verwendet diesen Rechner: jede freie GPU, sonst einen CPU-Rang.</translation>
    </message>
    <message>
        <source>Further hosts are in the YAML pane.</source>
        <translation>Weitere Hosts stehen im YAML-Bereich.</translation>
    </message>
</context>
<context>
    <name>paceline::HostsPage</name>
    <message>
        <source>edited</source>
        <translation>geändert</translation>
    </message>
    <message>
        <source>Launch</source>
        <translation>Starten</translation>
    </message>
    <message>
        <source>Add a host</source>
        <translation>Host hinzufügen</translation>
    </message>
    <message>
        <source>Ctrl+Return</source>
        <translation>Ctrl+Return</translation>
    </message>
    <message>
        <source>Hosts</source>
        <translation>Hosts</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>Speichern</translation>
    </message>
    <message>
        <source>Undo</source>
        <translation>Rückgängig</translation>
    </message>
    <message>
        <source>Redo</source>
        <translation>Wiederholen</translation>
    </message>
    <message>
        <source>Checking the hosts</source>
        <translation>Die Hosts werden geprüft</translation>
    </message>
    <message>
        <source>Ending the check</source>
        <translation>Die Prüfung wird beendet</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>Schließen</translation>
    </message>
    <message>
        <source>%1 · 1 host</source>
        <translation>%1 · 1 Host</translation>
    </message>
    <message>
        <source>%1 · %2 hosts</source>
        <translation>%1 · %2 Hosts</translation>
    </message>
    <message>
        <source>No run file is open.</source>
        <translation>Keine Laufdatei geöffnet.</translation>
    </message>
    <message>
        <source>The run file has problems.</source>
        <translation>Die Laufdatei hat Probleme.</translation>
    </message>
    <message>
        <source>The run is being launched.</source>
        <translation>Der Lauf wird gestartet.</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Abbrechen</translation>
    </message>
    <message>
        <source>Check</source>
        <translation>Prüfen</translation>
    </message>
    <message>
        <source>The check is using the devices.</source>
        <translation>Die Prüfung belegt gerade die Geräte.</translation>
    </message>
    <message>
        <source>Hosts that you add are remembered. To train on them, start or open a run file.</source>
        <translation>Hinzugefügte Hosts bleiben gespeichert. Um darauf zu trainieren, erstellen oder öffnen Sie eine Laufdatei.</translation>
    </message>
    <message>
        <source>Start a run file</source>
        <translation>Laufdatei erstellen</translation>
    </message>
    <message>
        <source>The run file has a problem. %1</source>
        <translation>Die Laufdatei hat ein Problem. %1</translation>
    </message>
    <message>
        <source>Configure</source>
        <translation>Einrichten</translation>
    </message>
    <message>
        <source>Tick the hosts and devices to train on. Check then gets them ready and tries your workload, or you can launch at once.</source>
        <translation>Wählen Sie die Hosts und Geräte für das Training aus. „Prüfen“ bereitet sie dann vor und testet Ihren Workload; Sie können auch sofort starten.</translation>
    </message>
    <message>
        <source>Other settings</source>
        <translation>Weitere Einstellungen</translation>
    </message>
    <message>
        <source>The run file has changed since this check.</source>
        <translation>Die Laufdatei wurde seit dieser Prüfung geändert.</translation>
    </message>
    <message>
        <source>Check again</source>
        <translation>Erneut prüfen</translation>
    </message>
    <message>
        <source>Packages are missing. They can go into Paceline&apos;s own folder on each host.</source>
        <translation>Es fehlen Pakete. Sie lassen sich in den Paceline-Ordner jedes Hosts installieren.</translation>
    </message>
    <message>
        <source>Install and check</source>
        <translation>Installieren und prüfen</translation>
    </message>
    <message>
        <source>The check failed. What depends on the failures was not checked.</source>
        <translation>Die Prüfung ist fehlgeschlagen. Was von den Fehlern abhängt, wurde nicht geprüft.</translation>
    </message>
    <message>
        <source>The check passed. %1</source>
        <translation>Die Prüfung war erfolgreich. %1</translation>
    </message>
    <message>
        <source>The check passed.</source>
        <translation>Die Prüfung war erfolgreich.</translation>
    </message>
</context>
<context>
    <name>paceline::HtmlWriter</name>
    <message>
        <source>Show in timeline</source>
        <translation>In Zeitleiste zeigen</translation>
    </message>
    <message>
        <source>Drag across a drawing to zoom, or use Ctrl and the wheel. Keys: + − ← → Home.</source>
        <translation>Ziehen Sie zum Zoomen über eine Grafik oder verwenden Sie Ctrl und das Mausrad. Tasten: + − ← → Pos1.</translation>
    </message>
    <message>
        <source>Step %1</source>
        <translation>Schritt %1</translation>
    </message>
    <message>
        <source>Steps %1 to %2</source>
        <translation>Schritte %1 bis %2</translation>
    </message>
    <message>
        <source>at %1</source>
        <translation>bei %1</translation>
    </message>
    <message>
        <source>smoothed %1</source>
        <translation>geglättet %1</translation>
    </message>
    <message>
        <source>from %1 to %2</source>
        <translation>von %1 bis %2</translation>
    </message>
    <message>
        <source>%1: Paceline report</source>
        <translation>%1: Paceline-Bericht</translation>
    </message>
    <message>
        <source>en</source>
        <extracomment>The code of the language that this is translated into, as in HTML&apos;s lang attribute.</extracomment>
        <translation>de</translation>
    </message>
    <message>
        <source>Show all</source>
        <translation>Alles zeigen</translation>
    </message>
    <message>
        <source>A logged image</source>
        <translation>Ein geloggtes Bild</translation>
    </message>
</context>
<context>
    <name>paceline::LayerDiagram</name>
    <message>
        <source>Layers</source>
        <translation>Schichten</translation>
    </message>
    <message>
        <source>Layer %1: %2</source>
        <translation>Schicht %1: %2</translation>
    </message>
    <message>
        <source>Output: %1. Parameters: %2</source>
        <translation>Ausgabe: %1. Parameter: %2</translation>
    </message>
    <message>
        <source>Input</source>
        <translation>Eingabe</translation>
    </message>
    <message>
        <source>Drag to another layer to connect the two</source>
        <translation>Zu einer anderen Schicht ziehen, um beide zu verbinden</translation>
    </message>
</context>
<context>
    <name>paceline::LayerEditor</name>
    <message>
        <source>Add a layer</source>
        <translation>Schicht hinzufügen</translation>
    </message>
    <message>
        <source>Add a layer below</source>
        <translation>Schicht darunter einfügen</translation>
    </message>
    <message>
        <source>Connect</source>
        <translation>Verbinden</translation>
    </message>
    <message>
        <source>Connect an earlier layer</source>
        <translation>Frühere Schicht verbinden</translation>
    </message>
    <message>
        <source>Move the layer up</source>
        <translation>Schicht nach oben</translation>
    </message>
    <message>
        <source>Move the layer down</source>
        <translation>Schicht nach unten</translation>
    </message>
    <message>
        <source>Remove the layer</source>
        <translation>Schicht entfernen</translation>
    </message>
    <message>
        <source>%1 (%2)</source>
        <translation>%1 (%2)</translation>
    </message>
    <message>
        <source>Parameters: %1</source>
        <translation>Parameter: %1</translation>
    </message>
    <message>
        <source>Further layers are in the YAML pane.</source>
        <translation>Weitere Schichten stehen im YAML-Bereich.</translation>
    </message>
    <message>
        <source>Drag a layer to move it. Drag its dot to another layer for a skip connection.</source>
        <translation>Ziehen Sie eine Schicht, um sie zu verschieben. Ziehen Sie ihren Punkt zu einer anderen Schicht, um eine Skip-Connection anzulegen.</translation>
    </message>
    <message>
        <source>Shapes are shown as far as the layers fit together, if the data is on this machine.</source>
        <translation>Formen werden gezeigt, soweit die Schichten zusammenpassen und sofern die Daten auf diesem Rechner liegen.</translation>
    </message>
    <message>
        <source>Add an earlier output</source>
        <translation>Frühere Ausgabe addieren</translation>
    </message>
    <message>
        <source>Concatenate an earlier output</source>
        <translation>Frühere Ausgabe anhängen</translation>
    </message>
    <message>
        <source>Take an earlier output as input</source>
        <translation>Frühere Ausgabe als Eingabe nehmen</translation>
    </message>
</context>
<context>
    <name>paceline::LayerInspector</name>
    <message>
        <source>Type of the layer</source>
        <translation>Typ der Schicht</translation>
    </message>
    <message>
        <source>Name of the layer</source>
        <translation>Name der Schicht</translation>
    </message>
    <message>
        <source>Layer %1</source>
        <translation>Schicht %1</translation>
    </message>
    <message>
        <source>needed</source>
        <translation>nötig</translation>
    </message>
    <message>
        <source>previous</source>
        <translation>vorherige</translation>
    </message>
    <message>
        <source>inferred</source>
        <translation>abgeleitet</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1: %2</translation>
    </message>
</context>
<context>
    <name>paceline::LearningRateCurve</name>
    <message>
        <source>The learning rate over the run</source>
        <translation>Die Lernrate über den Lauf hinweg</translation>
    </message>
    <message>
        <source>An example: the number of steps is known at launch</source>
        <translation>Ein Beispiel: Die Schrittzahl steht erst beim Start fest</translation>
    </message>
    <message>
        <source>Before scaling by replicas, whose number is known at launch</source>
        <translation>Vor der Skalierung nach Replikaten, deren Zahl erst beim Start feststeht</translation>
    </message>
    <message>
        <source>Unless the workload brings its own optimiser or schedule</source>
        <translation>Sofern der Workload keinen eigenen Optimierer oder Schedule hat</translation>
    </message>
    <message>
        <source>Learning rate by step. Steps in this run: %1</source>
        <translation>Lernrate nach Schritt. Schritte in diesem Lauf: %1</translation>
    </message>
    <message>
        <source>Step %1: %2</source>
        <translation>Schritt %1: %2</translation>
    </message>
    <message>
        <source>Without the decays, which depend on the validations</source>
        <translation>Ohne die Senkungen, die von den Validierungen abhängen</translation>
    </message>
</context>
<context>
    <name>paceline::LengthHistogram</name>
    <message>
        <source>The lengths of the records</source>
        <translation>Die Längen der Einträge</translation>
    </message>
    <message>
        <source>Tokens per record: median %1, longest %2. Cut short: %3 of %4</source>
        <translation>Tokens pro Eintrag: Median %1, Maximum %2. Gekürzt: %3 von %4</translation>
    </message>
    <message>
        <source>Records of %1 tokens or more: %2</source>
        <translation>Einträge mit %1 oder mehr Tokens: %2</translation>
    </message>
    <message>
        <source>Records of %1 to %2 tokens: %3</source>
        <translation>Einträge mit %1 bis %2 Tokens: %3</translation>
    </message>
    <message>
        <source>limit %1</source>
        <translation>Limit %1</translation>
    </message>
    <message>
        <source>limit %1, off the scale</source>
        <translation>Limit %1, außerhalb der Skala</translation>
    </message>
</context>
<context>
    <name>paceline::LinkMatrix</name>
    <message>
        <source>Speeds from the host of each row to the host of each column</source>
        <translation>Geschwindigkeiten vom Host der Zeile zum Host der Spalte</translation>
    </message>
    <message>
        <source>It takes two hosts that are online to measure a link.</source>
        <translation>Zum Messen einer Verbindung müssen zwei Hosts online sein.</translation>
    </message>
    <message>
        <source>Stop measuring</source>
        <translation>Messung stoppen</translation>
    </message>
    <message>
        <source>Measure</source>
        <translation>Messen</translation>
    </message>
    <message>
        <source>The hosts are busy with the run file.</source>
        <translation>Die Hosts sind mit der Laufdatei beschäftigt.</translation>
    </message>
    <message>
        <source>Measuring one pair at a time…</source>
        <translation>Die Paare werden nacheinander gemessen…</translation>
    </message>
    <message>
        <source>From the host of each row to the host of each column.</source>
        <translation>Vom Host der Zeile zum Host der Spalte.</translation>
    </message>
    <message>
        <source>no link</source>
        <translation>keine Verb.</translation>
    </message>
    <message>
        <source>From %1 to %2: %3</source>
        <translation>Von %1 zu %2: %3</translation>
    </message>
    <message>
        <source>Measuring saturates each link for a quarter of a second.</source>
        <translation>Die Messung lastet jede Verbindung eine Viertelsekunde lang aus.</translation>
    </message>
    <message>
        <source>Routes and speeds</source>
        <translation>Routen und Geschwindigkeiten</translation>
    </message>
    <message>
        <source>through SSH</source>
        <translation>über SSH</translation>
    </message>
</context>
<context>
    <name>paceline::LogPane</name>
    <message>
        <source>Logs</source>
        <translation>Logs</translation>
    </message>
    <message>
        <source>The rank whose log is shown</source>
        <translation>Der Rang, dessen Log angezeigt wird</translation>
    </message>
    <message>
        <source>All ranks</source>
        <translation>Alle Ränge</translation>
    </message>
    <message>
        <source>Search the logs</source>
        <translation>Logs durchsuchen</translation>
    </message>
    <message>
        <source>Rank %1</source>
        <translation>Rang %1</translation>
    </message>
    <message>
        <source>Searching…</source>
        <translation>Suche läuft…</translation>
    </message>
    <message>
        <source>rank %1, attempt %2</source>
        <translation>Rang %1, Versuch %2</translation>
    </message>
    <message>
        <source>rank %1</source>
        <translation>Rang %1</translation>
    </message>
    <message>
        <source>Nothing has been printed.</source>
        <translation>Es wurde nichts ausgegeben.</translation>
    </message>
    <message>
        <source>No line holds that text.</source>
        <translation>Keine Zeile enthält diesen Text.</translation>
    </message>
    <message>
        <source>Shown: %1 of %2 lines</source>
        <translation>Angezeigt: %1 von %2 Zeilen</translation>
    </message>
    <message>
        <source>Lines found: %1</source>
        <translation>Gefundene Zeilen: %1</translation>
    </message>
</context>
<context>
    <name>paceline::MainWindow</name>
    <message>
        <source>A run file to edit, or a run to watch.</source>
        <translation>Eine Laufdatei zum Bearbeiten oder ein Lauf zum Beobachten.</translation>
    </message>
    <message>
        <source>Paceline</source>
        <translation>Paceline</translation>
    </message>
    <message>
        <source>Open…</source>
        <translation>Öffnen…</translation>
    </message>
    <message>
        <source>Quit</source>
        <translation>Beenden</translation>
    </message>
    <message>
        <source>Ctrl+Q</source>
        <translation>Ctrl+Q</translation>
    </message>
    <message>
        <source>Nothing was queued, since the last action on the Runs page is not done yet. Try again in a moment.</source>
        <translation>Es wurde nichts eingereiht, da die letzte Aktion auf der Seite Läufe noch nicht fertig ist. Versuchen Sie es gleich noch einmal.</translation>
    </message>
    <message>
        <source>Open a run file</source>
        <translation>Laufdatei öffnen</translation>
    </message>
    <message>
        <source>Run files (*.yaml *.yml *.json);;All files (*)</source>
        <translation>Laufdateien (*.yaml *.yml *.json);;Alle Dateien (*)</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>Schließen</translation>
    </message>
    <message>
        <source>Opens the demo.</source>
        <translation>Öffnet die Demo.</translation>
    </message>
</context>
<context>
    <name>paceline::MediaGrid</name>
    <message>
        <source>Texts and images, by name and step</source>
        <translation>Texte und Bilder, nach Name und Schritt</translation>
    </message>
</context>
<context>
    <name>paceline::MediaModel</name>
    <message>
        <source>An image</source>
        <translation>Ein Bild</translation>
    </message>
    <message>
        <source>Step %1</source>
        <translation>Schritt %1</translation>
    </message>
</context>
<context>
    <name>paceline::MediaPane</name>
    <message>
        <source>Which names are shown</source>
        <translation>Welche Namen gezeigt werden</translation>
    </message>
    <message>
        <source>Which steps are shown</source>
        <translation>Welche Schritte gezeigt werden</translation>
    </message>
    <message>
        <source>All steps</source>
        <translation>Alle Schritte</translation>
    </message>
    <message>
        <source>First and latest</source>
        <translation>Erster und neuester</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>Kopieren</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>Schließen</translation>
    </message>
    <message>
        <source>The whole text</source>
        <translation>Der ganze Text</translation>
    </message>
    <message>
        <source>The whole image</source>
        <translation>Das ganze Bild</translation>
    </message>
    <message>
        <source>All names</source>
        <translation>Alle Namen</translation>
    </message>
</context>
<context>
    <name>paceline::MediaWords</name>
    <message>
        <source>This image is damaged or too large.</source>
        <translation>Dieses Bild ist beschädigt oder zu groß.</translation>
    </message>
    <message>
        <source>Answers</source>
        <translation>Antworten</translation>
    </message>
    <message>
        <source>Texts</source>
        <translation>Texte</translation>
    </message>
    <message>
        <source>Images</source>
        <translation>Bilder</translation>
    </message>
    <message>
        <source>Texts and images</source>
        <translation>Texte und Bilder</translation>
    </message>
</context>
<context>
    <name>paceline::MetricPlot</name>
    <message>
        <source>Plus and minus zoom, the arrows pan, and Home shows the whole run. Shift with an arrow moves the cursor, and Return shows its place in the timeline.</source>
        <translation>Plus und Minus zoomen, die Pfeiltasten verschieben, Pos1 zeigt den ganzen Lauf. Umschalt mit einer Pfeiltaste bewegt den Cursor, die Eingabetaste zeigt seine Stelle in der Zeitleiste.</translation>
    </message>
</context>
<context>
    <name>paceline::MonitorPage</name>
    <message>
        <source>Overlay the open runs</source>
        <translation>Offene Läufe überlagern</translation>
    </message>
    <message>
        <source>Configure a run</source>
        <translation>Lauf einrichten</translation>
    </message>
    <message>
        <source>No run is open. Launch one, or pick one under Runs.</source>
        <translation>Kein Lauf geöffnet. Starten Sie einen oder wählen Sie einen unter „Läufe“.</translation>
    </message>
    <message>
        <source>Applying the change…</source>
        <translation>Die Änderung wird angewendet…</translation>
    </message>
</context>
<context>
    <name>paceline::NotesEditor</name>
    <message>
        <source>Tags</source>
        <translation>Tags</translation>
    </message>
    <message>
        <source>Such as baseline, keep</source>
        <translation>Etwa baseline, behalten</translation>
    </message>
    <message>
        <source>Note</source>
        <translation>Notiz</translation>
    </message>
    <message>
        <source>What you tried, and what came of it. It is saved as you type.</source>
        <translation>Was Sie versucht haben und was dabei herauskam. Wird beim Tippen gespeichert.</translation>
    </message>
    <message>
        <source>The tags or the note of %1 are not saved. %2</source>
        <translation>Die Tags oder die Notiz von %1 sind nicht gespeichert. %2</translation>
    </message>
</context>
<context>
    <name>paceline::OverlayCharts</name>
    <message>
        <source>The charts show the first %1 of the %2 runs.</source>
        <translation>Die Diagramme zeigen die ersten %1 der %2 Läufe.</translation>
    </message>
</context>
<context>
    <name>paceline::PictureExport</name>
    <message>
        <source>Save the picture</source>
        <translation>Bild speichern</translation>
    </message>
</context>
<context>
    <name>paceline::PlanFigures</name>
    <message>
        <source>One rank holds the whole model</source>
        <translation>Ein Rang hält das ganze Modell</translation>
    </message>
    <message>
        <source>Each of %1 ranks holds the whole model</source>
        <translation>Jeder der %1 Ränge hält das ganze Modell</translation>
    </message>
    <message>
        <source>1 replica of %1 ranks</source>
        <translation>1 Replikat aus %1 Rängen</translation>
    </message>
    <message>
        <source>%1 replicas of %2 ranks</source>
        <translation>%1 Replikate aus je %2 Rängen</translation>
    </message>
    <message>
        <source>1 stage</source>
        <translation>1 Stufe</translation>
    </message>
    <message>
        <source>%1 stages</source>
        <translation>%1 Stufen</translation>
    </message>
    <message>
        <source>1 micro-batch of %1</source>
        <translation>1 Micro-Batch der Größe %1</translation>
    </message>
    <message>
        <source>%1 micro-batches of %2</source>
        <translation>%1 Micro-Batches der Größe %2</translation>
    </message>
    <message>
        <source>Predicted: %1 idle</source>
        <translation>Prognose: %1 Leerlauf</translation>
    </message>
    <message>
        <source>Predicted: %1 idle, %2 ms a step, %3 samples/s</source>
        <translation>Prognose: %1 Leerlauf, %2 ms pro Schritt, %3 Samples/s</translation>
    </message>
    <message>
        <source>From layers and links timed on the devices. A launch times them again.</source>
        <translation>Aus Messungen der Schichten und Verbindungen auf den Geräten. Beim Start wird erneut gemessen.</translation>
    </message>
    <message>
        <source>Estimated from counts of operations. A launch times the devices, and places automatic layers by their speed.</source>
        <translation>Aus der Zahl der Operationen geschätzt. Beim Start werden die Geräte gemessen und automatische Schichten nach deren Geschwindigkeit platziert.</translation>
    </message>
    <message>
        <source>Rank</source>
        <translation>Rang</translation>
    </message>
    <message>
        <source>Parameters</source>
        <translation>Parameter</translation>
    </message>
    <message>
        <source>Weights</source>
        <translation>Gewichte</translation>
    </message>
    <message>
        <source>Optimiser</source>
        <translation>Optimierer</translation>
    </message>
    <message>
        <source>Gradients, averaging</source>
        <translation>Gradienten, Mittelung</translation>
    </message>
    <message>
        <source>Gradients</source>
        <translation>Gradienten</translation>
    </message>
    <message>
        <source>Activations</source>
        <translation>Aktivierungen</translation>
    </message>
    <message>
        <source>Memory</source>
        <translation>Speicher</translation>
    </message>
    <message>
        <source>Available</source>
        <translation>Verfügbar</translation>
    </message>
    <message>
        <source>Idle</source>
        <translation>Leerlauf</translation>
    </message>
    <message>
        <source>by column</source>
        <translation>nach Spalten</translation>
    </message>
    <message>
        <source>by row</source>
        <translation>nach Zeilen</translation>
    </message>
    <message>
        <source>by heads</source>
        <translation>nach Heads</translation>
    </message>
    <message>
        <source>copied</source>
        <translation>kopiert</translation>
    </message>
    <message>
        <source>Layer</source>
        <translation>Schicht</translation>
    </message>
    <message>
        <source>Type</source>
        <translation>Typ</translation>
    </message>
    <message>
        <source>Output</source>
        <translation>Ausgabe</translation>
    </message>
    <message>
        <source>Stage</source>
        <translation>Stufe</translation>
    </message>
    <message>
        <source>Ranks</source>
        <translation>Ränge</translation>
    </message>
    <message>
        <source>Split</source>
        <translation>Split</translation>
    </message>
</context>
<context>
    <name>paceline::PlanPanel</name>
    <message>
        <source>Place automatically</source>
        <translation>Automatisch platzieren</translation>
    </message>
    <message>
        <source>Memory by rank</source>
        <translation>Speicher pro Rang</translation>
    </message>
    <message>
        <source>Plan</source>
        <translation>Plan</translation>
    </message>
    <message>
        <source>%1 Drag a layer or a boundary to place it yourself.</source>
        <translation>%1 Ziehen Sie eine Schicht oder Grenze, um sie selbst zu platzieren.</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Abbrechen</translation>
    </message>
    <message>
        <source>Measure</source>
        <translation>Messen</translation>
    </message>
    <message>
        <source>The run file has problems.</source>
        <translation>Die Laufdatei hat Probleme.</translation>
    </message>
    <message>
        <source>Use %1 stages</source>
        <translation>%1 Stufen nutzen</translation>
    </message>
    <message>
        <source>Timing the layers on the hosts</source>
        <translation>Die Schichten werden auf den Hosts gemessen</translation>
    </message>
    <message>
        <source>This run&apos;s layers or devices are known only on its hosts. Measure runs the code there for a few seconds.</source>
        <translation>Die Schichten oder Geräte dieses Laufs lassen sich nur auf den Hosts ermitteln. „Messen“ führt seinen Code dort einige Sekunden aus.</translation>
    </message>
    <message>
        <source>A model too large for one device can run as a pipeline.</source>
        <translation>Ein Modell, das für ein Gerät zu groß ist, kann als Pipeline laufen.</translation>
    </message>
</context>
<context>
    <name>paceline::PlanTimeline</name>
    <message>
        <source>Predicted timeline</source>
        <translation>Prognostizierte Zeitleiste</translation>
    </message>
    <message>
        <source>This plan has too many operations to draw.</source>
        <translation>Dieser Plan hat zu viele Operationen für die Darstellung.</translation>
    </message>
    <message>
        <source>%1 ms</source>
        <translation>%1 ms</translation>
    </message>
    <message>
        <source>Stage %1, micro-batch %2: %3</source>
        <translation>Stufe %1, Micro-Batch %2: %3</translation>
    </message>
    <message>
        <source>%1, %2 ms</source>
        <translation>%1, %2 ms</translation>
    </message>
</context>
<context>
    <name>paceline::PolicyCards</name>
    <message>
        <source>Policy</source>
        <translation>Strategie</translation>
    </message>
    <message>
        <source>Sync</source>
        <translation>Sync</translation>
    </message>
    <message>
        <source>Cadence</source>
        <translation>Cadence</translation>
    </message>
    <message>
        <source>Async</source>
        <translation>Async</translation>
    </message>
    <message>
        <source>Gradient all-reduce each step. Matches one device.</source>
        <translation>All-Reduce der Gradienten je Schritt. Wie auf einem Gerät.</translation>
    </message>
    <message>
        <source>Local SGD in rounds. Fast ranks do more batches.</source>
        <translation>Local SGD in Runden. Schnelle Ränge rechnen mehr Batches.</translation>
    </message>
    <message>
        <source>Local SGD, background all-reduce. For slow links.</source>
        <translation>Local SGD, All-Reduce im Hintergrund. Für langsame Netze.</translation>
    </message>
</context>
<context>
    <name>paceline::PredictionCard</name>
    <message>
        <source>%1: %2 samples/s</source>
        <translation>%1: %2 Samples/s</translation>
    </message>
    <message>
        <source>%1/s</source>
        <translation>%1/s</translation>
    </message>
    <message>
        <source>Predicted speed</source>
        <translation>Prognostizierte Geschwindigkeit</translation>
    </message>
    <message>
        <source>Predicted on these hosts</source>
        <translation>Prognose für diese Hosts</translation>
    </message>
    <message>
        <source>measured just now</source>
        <translation>gerade gemessen</translation>
    </message>
    <message>
        <source>measured %1 min ago</source>
        <translation>vor %1 min gemessen</translation>
    </message>
    <message>
        <source>measured %1 h ago</source>
        <translation>vor %1 h gemessen</translation>
    </message>
    <message>
        <source>Checking the hosts…</source>
        <translation>Die Hosts werden geprüft…</translation>
    </message>
    <message>
        <source>A trial of a few seconds tells how fast this run would be.</source>
        <translation>Ein Test von wenigen Sekunden zeigt, wie schnell dieser Lauf wäre.</translation>
    </message>
    <message>
        <source>The settings have changed since.</source>
        <translation>Die Einstellungen wurden seither geändert.</translation>
    </message>
    <message>
        <source>The check failed. %1</source>
        <translation>Die Prüfung ist fehlgeschlagen. %1</translation>
    </message>
    <message>
        <source>The check passed. It has no speed to predict for this run.</source>
        <translation>Die Prüfung war erfolgreich. Für diesen Lauf kann sie keine Geschwindigkeit prognostizieren.</translation>
    </message>
    <message>
        <source>Samples per second.</source>
        <translation>Samples pro Sekunde.</translation>
    </message>
    <message>
        <source>Check again</source>
        <translation>Erneut prüfen</translation>
    </message>
    <message>
        <source>Check hosts</source>
        <translation>Hosts prüfen</translation>
    </message>
    <message>
        <source>The run file has problems.</source>
        <translation>Die Laufdatei hat Probleme.</translation>
    </message>
</context>
<context>
    <name>paceline::ProblemSummary</name>
    <message>
        <source>1 problem keeps this from launching.</source>
        <translation>1 Problem verhindert den Start.</translation>
    </message>
    <message>
        <source>%1 problems keep this from launching.</source>
        <translation>%1 Probleme verhindern den Start.</translation>
    </message>
    <message>
        <source>Warning.</source>
        <translation>Warnung.</translation>
    </message>
    <message>
        <source>%1 warnings.</source>
        <translation>%1 Warnungen.</translation>
    </message>
    <message>
        <source>Layer %1</source>
        <translation>Schicht %1</translation>
    </message>
    <message>
        <source>Line %1</source>
        <translation>Zeile %1</translation>
    </message>
    <message>
        <source>%1, line %2</source>
        <translation>%1, Zeile %2</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1: %2</translation>
    </message>
    <message>
        <source>Next</source>
        <translation>Weiter</translation>
    </message>
    <message>
        <source>Show</source>
        <translation>Zeigen</translation>
    </message>
</context>
<context>
    <name>paceline::ProjectForm</name>
    <message>
        <source>Write a skeleton for me</source>
        <translation>Gerüst für mich erstellen</translation>
    </message>
    <message>
        <source>Use my workload file</source>
        <translation>Meine Workload-Datei nutzen</translation>
    </message>
    <message>
        <source>What follows the script&apos;s name after torchrun</source>
        <translation>Was bei torchrun auf den Skriptnamen folgt</translation>
    </message>
    <message>
        <source>Create and choose hosts</source>
        <translation>Erstellen und Hosts wählen</translation>
    </message>
    <message>
        <source>Browse…</source>
        <translation>Auswählen…</translation>
    </message>
    <message>
        <source>Workload file</source>
        <translation>Workload-Datei</translation>
    </message>
    <message>
        <source>Class or function</source>
        <translation>Klasse oder Funktion</translation>
    </message>
    <message>
        <source>Script</source>
        <translation>Skript</translation>
    </message>
    <message>
        <source>Arguments</source>
        <translation>Argumente</translation>
    </message>
    <message>
        <source>Name of the run</source>
        <translation>Name des Laufs</translation>
    </message>
    <message>
        <source>Folder</source>
        <translation>Ordner</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Abbrechen</translation>
    </message>
    <message>
        <source>My torchrun script</source>
        <translation>Mein torchrun-Skript</translation>
    </message>
    <message>
        <source>My Python model</source>
        <translation>Mein Python-Modell</translation>
    </message>
    <message>
        <source>Your script runs unchanged, once on each device; Paceline launches, restarts and watches it. A script keeps its own averaging, so fast ranks still wait for slow ones. To have the work shared by speed, use My Python model.</source>
        <translation>Ihr Skript läuft unverändert, einmal pro Gerät; Paceline startet und überwacht es und startet es bei Bedarf neu. Ein Skript behält seine eigene Mittelung, daher warten schnelle Ränge weiterhin auf langsame. Um die Arbeit nach Geschwindigkeit zu verteilen, wählen Sie „Mein Python-Modell“.</translation>
    </message>
    <message>
        <source>The skeleton is a Python class with a model, a dataset and a loss. It trains as it is, on made-up data, so you can try your hosts first and then put in your own code.</source>
        <translation>Das Gerüst ist eine Python-Klasse mit Modell, Datensatz und Loss. Es trainiert ohne Änderung auf künstlichen Daten; so können Sie erst Ihre Hosts testen und dann Ihren eigenen Code einsetzen.</translation>
    </message>
    <message>
        <source>Paceline calls the class or function with a dict of settings, and needs an object with the methods model(), dataset(split) and loss(model, batch). Your file isn&apos;t changed.</source>
        <translation>Paceline ruft die Klasse oder Funktion mit einem dict der Einstellungen auf und erwartet ein Objekt mit den Methoden model(), dataset(split) und loss(model, batch). Ihre Datei wird nicht verändert.</translation>
    </message>
    <message>
        <source>Choose a folder</source>
        <translation>Ordner wählen</translation>
    </message>
    <message>
        <source>Choose a Python file</source>
        <translation>Python-Datei wählen</translation>
    </message>
    <message>
        <source>Python files (*.py);;All files (*)</source>
        <translation>Python-Dateien (*.py);;Alle Dateien (*)</translation>
    </message>
    <message>
        <source>Choose the file first.</source>
        <translation>Wählen Sie zuerst die Datei.</translation>
    </message>
    <message>
        <source>Writes %1 in %2. The code in that folder is copied to each host.</source>
        <translation>Legt %1 in %2 an. Der Code in diesem Ordner wird auf jeden Host kopiert.</translation>
    </message>
    <message>
        <source>Writes %1 and %2 in %3. The code in that folder is copied to each host.</source>
        <translation>Legt %1 und %2 in %3 an. Der Code in diesem Ordner wird auf jeden Host kopiert.</translation>
    </message>
    <message>
        <source>Create and preview the data</source>
        <translation>Erstellen und Daten ansehen</translation>
    </message>
    <message>
        <source>Model</source>
        <translation>Modell</translation>
    </message>
    <message>
        <source>Data file</source>
        <translation>Datendatei</translation>
    </message>
    <message>
        <source>Fine-tune a model</source>
        <translation>Modell feintunen</translation>
    </message>
    <message>
        <source>The model is a name on the Hugging Face Hub, or a folder. The data is a JSONL, JSON, CSV or Parquet file of chats, prompts and completions, Alpaca instructions, plain text, or texts with labels. Paceline trains a LoRA adapter, and holds some records out for validation.</source>
        <translation>Das Modell ist ein Name auf dem Hugging Face Hub oder ein Ordner. Die Daten sind eine JSONL-, JSON-, CSV- oder Parquet-Datei mit Chats, Prompts und Completions, Alpaca-Instruktionen, reinem Text oder Texten mit Labels. Paceline trainiert einen LoRA-Adapter und hält einige Einträge zur Validierung zurück.</translation>
    </message>
    <message>
        <source>Choose the data</source>
        <translation>Daten wählen</translation>
    </message>
    <message>
        <source>Choose the data first.</source>
        <translation>Wählen Sie zuerst die Daten.</translation>
    </message>
    <message>
        <source>Writes %1 in %2.</source>
        <translation>Legt %1 in %2 an.</translation>
    </message>
    <message>
        <source>Data files (*.jsonl *.ndjson *.json *.csv *.tsv *.parquet);;All files (*)</source>
        <translation>Datendateien (*.jsonl *.ndjson *.json *.csv *.tsv *.parquet);;Alle Dateien (*)</translation>
    </message>
</context>
<context>
    <name>paceline::QuestionDialog</name>
    <message>
        <source>Log in</source>
        <translation>Anmelden</translation>
    </message>
    <message>
        <source>Trust this host?</source>
        <translation>Diesem Host vertrauen?</translation>
    </message>
    <message>
        <source>Trust it only if the fingerprint is the one that the host&apos;s owner gave you.</source>
        <translation>Vertrauen Sie ihm nur, wenn der Fingerabdruck mit dem übereinstimmt, den Ihnen der Betreiber des Hosts gegeben hat.</translation>
    </message>
    <message>
        <source>That was refused. Try again.</source>
        <translation>Das wurde abgelehnt. Versuchen Sie es erneut.</translation>
    </message>
    <message>
        <source>It is kept in memory while it is needed, and never stored.</source>
        <translation>Die Eingabe bleibt im Arbeitsspeicher, solange sie gebraucht wird, und wird nie gespeichert.</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Abbrechen</translation>
    </message>
    <message>
        <source>Trust</source>
        <translation>Vertrauen</translation>
    </message>
</context>
<context>
    <name>paceline::RecentFiles</name>
    <message>
        <source>Run files that you open appear here. You can also drop one on the window.</source>
        <translation>Geöffnete Laufdateien erscheinen hier. Sie können auch eine in das Fenster ziehen.</translation>
    </message>
    <message>
        <source>Remove from this list</source>
        <translation>Aus dieser Liste entfernen</translation>
    </message>
</context>
<context>
    <name>paceline::RecordsPanel</name>
    <message>
        <source>Read again</source>
        <translation>Neu lesen</translation>
    </message>
    <message>
        <source>Preview</source>
        <translation>Vorschau</translation>
    </message>
    <message>
        <source>A preview runs the code that comes with %1 on this machine.</source>
        <translation>Eine Vorschau führt den mit %1 gelieferten Code auf diesem Rechner aus.</translation>
    </message>
    <message>
        <source>A preview runs on this machine, with the Python and the environment variables that the run file names.</source>
        <translation>Eine Vorschau läuft auf diesem Rechner, mit dem Python und den Umgebungsvariablen, die die Laufdatei nennt.</translation>
    </message>
    <message>
        <source>Reading the records…</source>
        <translation>Die Einträge werden gelesen…</translation>
    </message>
    <message>
        <source>Name the data&apos;s file on this machine to see its records as the model will.</source>
        <translation>Geben Sie die Datendatei auf diesem Rechner an, um ihre Einträge so zu sehen wie das Modell.</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1: %2</translation>
    </message>
    <message>
        <source>Allow it, and preview</source>
        <translation>Erlauben und Vorschau zeigen</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Abbrechen</translation>
    </message>
    <message>
        <source>The preview was cancelled.</source>
        <translation>Die Vorschau wurde abgebrochen.</translation>
    </message>
    <message>
        <source>The preview needs these packages, which can go into Paceline&apos;s own folder: %1</source>
        <translation>Die Vorschau braucht diese Pakete, die in Pacelines eigenen Ordner installiert werden können: %1</translation>
    </message>
    <message>
        <source>Install</source>
        <translation>Installieren</translation>
    </message>
    <message>
        <source>chats</source>
        <translation>Chats</translation>
    </message>
    <message>
        <source>ShareGPT chats</source>
        <translation>ShareGPT-Chats</translation>
    </message>
    <message>
        <source>prompts and completions</source>
        <translation>Prompts und Completions</translation>
    </message>
    <message>
        <source>Alpaca instructions</source>
        <translation>Alpaca-Instruktionen</translation>
    </message>
    <message>
        <source>plain text</source>
        <translation>reiner Text</translation>
    </message>
    <message>
        <source>labelled texts</source>
        <translation>Texte mit Labels</translation>
    </message>
    <message>
        <source>Records: %1</source>
        <translation>Einträge: %1</translation>
    </message>
    <message>
        <source>the first %1 are measured</source>
        <translation>gemessen sind die ersten %1</translation>
    </message>
    <message>
        <source>%1 classes: %2</source>
        <translation>%1 Klassen: %2</translation>
    </message>
</context>
<context>
    <name>paceline::ReportDrawings</name>
    <message>
        <source>%1 of your %2 metrics are shown. The CSV export has them all.</source>
        <translation>%1 Ihrer %2 Metriken werden gezeigt. Der CSV-Export enthält alle.</translation>
    </message>
    <message>
        <source>No timeline was recorded.</source>
        <translation>Es wurde keine Zeitleiste aufgezeichnet.</translation>
    </message>
    <message>
        <source>The whole run</source>
        <translation>Der ganze Lauf</translation>
    </message>
    <message>
        <source>The last steps</source>
        <translation>Die letzten Schritte</translation>
    </message>
    <message>
        <source>Around step %1</source>
        <translation>Um Schritt %1</translation>
    </message>
    <message>
        <source>Share of each rank&apos;s time</source>
        <translation>Anteil an der Zeit jedes Rangs</translation>
    </message>
    <message>
        <source>No step has been recorded.</source>
        <translation>Es wurde kein Schritt aufgezeichnet.</translation>
    </message>
</context>
<context>
    <name>paceline::ReportTables</name>
    <message>
        <source>Time</source>
        <translation>Zeit</translation>
    </message>
    <message>
        <source>Attempt</source>
        <translation>Versuch</translation>
    </message>
    <message>
        <source>Incident</source>
        <translation>Vorfall</translation>
    </message>
    <message>
        <source>Effect</source>
        <translation>Auswirkung</translation>
    </message>
    <message>
        <source>ended the attempt</source>
        <translation>beendete den Versuch</translation>
    </message>
    <message>
        <source>warning</source>
        <translation>Warnung</translation>
    </message>
    <message>
        <source>Host</source>
        <translation>Host</translation>
    </message>
    <message>
        <source>Processor</source>
        <translation>Prozessor</translation>
    </message>
    <message>
        <source>Cores</source>
        <translation>Kerne</translation>
    </message>
    <message>
        <source>Memory</source>
        <translation>Speicher</translation>
    </message>
    <message>
        <source>GPUs</source>
        <translation>GPUs</translation>
    </message>
    <message>
        <source>PyTorch</source>
        <translation>PyTorch</translation>
    </message>
    <message>
        <source>CUDA</source>
        <translation>CUDA</translation>
    </message>
    <message>
        <source>Python</source>
        <translation>Python</translation>
    </message>
    <message>
        <source>Part</source>
        <translation>Bestandteil</translation>
    </message>
    <message>
        <source>Version or hash</source>
        <translation>Version oder Hash</translation>
    </message>
    <message>
        <source>Engine</source>
        <translation>Engine</translation>
    </message>
    <message>
        <source>Code</source>
        <translation>Code</translation>
    </message>
    <message>
        <source>Model schema</source>
        <translation>Modellschema</translation>
    </message>
    <message>
        <source>Data</source>
        <translation>Daten</translation>
    </message>
    <message>
        <source>Key</source>
        <translation>Schlüssel</translation>
    </message>
    <message>
        <source>Value</source>
        <translation>Wert</translation>
    </message>
    <message>
        <source>best · %1</source>
        <translation>Bestwert · %1</translation>
    </message>
    <message>
        <source>Run</source>
        <translation>Lauf</translation>
    </message>
    <message>
        <source>Settings that differ</source>
        <translation>Abweichende Einstellungen</translation>
    </message>
    <message>
        <source>over</source>
        <translation>vorbei</translation>
    </message>
</context>
<context>
    <name>paceline::RunAlerts</name>
    <message>
        <source>%1 has failed</source>
        <translation>%1 ist gescheitert</translation>
    </message>
    <message>
        <source>%1 has finished</source>
        <translation>%1 ist fertig</translation>
    </message>
    <message>
        <source>%1 has stopped</source>
        <translation>%1 wurde gestoppt</translation>
    </message>
    <message>
        <source>Step %1, loss %2, after %3 of training.</source>
        <translation>Schritt %1, Loss %2, nach %3 Training.</translation>
    </message>
    <message>
        <source>%1 has a problem</source>
        <translation>%1 hat ein Problem</translation>
    </message>
</context>
<context>
    <name>paceline::RunDetails</name>
    <message>
        <source>Clone</source>
        <translation>Klonen</translation>
    </message>
    <message>
        <source>Resume</source>
        <translation>Fortsetzen</translation>
    </message>
    <message>
        <source>Queue to resume</source>
        <translation>Wieder einreihen</translation>
    </message>
    <message>
        <source>Delete…</source>
        <translation>Löschen…</translation>
    </message>
    <message>
        <source>Select a run to tag it, or tick several to compare them.</source>
        <translation>Wählen Sie einen Lauf aus, um Tags zu vergeben, oder mehrere, um sie zu vergleichen.</translation>
    </message>
    <message>
        <source>Compare lays their charts over each other, and shows how their settings differ.</source>
        <translation>„Vergleichen“ legt ihre Diagramme übereinander und zeigt, wie sich ihre Einstellungen unterscheiden.</translation>
    </message>
    <message>
        <source>No run is selected</source>
        <translation>Kein Lauf ausgewählt</translation>
    </message>
    <message>
        <source>%1 runs are selected</source>
        <translation>%1 Läufe ausgewählt</translation>
    </message>
    <message>
        <source>The last action is not done yet.</source>
        <translation>Die letzte Aktion ist noch nicht abgeschlossen.</translation>
    </message>
    <message>
        <source>Select a run first.</source>
        <translation>Wählen Sie zuerst einen Lauf aus.</translation>
    </message>
    <message>
        <source>Only a run that has stopped or failed can be resumed.</source>
        <translation>Nur ein gestoppter oder gescheiterter Lauf lässt sich fortsetzen.</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Abbrechen</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>Stoppen</translation>
    </message>
    <message>
        <source>Select one run to clone.</source>
        <translation>Wählen Sie zum Klonen genau einen Lauf aus.</translation>
    </message>
    <message>
        <source>Opens a new run file with this run&apos;s settings.</source>
        <translation>Öffnet eine neue Laufdatei mit den Einstellungen dieses Laufs.</translation>
    </message>
    <message>
        <source>Resume one run at a time, or queue them.</source>
        <translation>Setzen Sie die Läufe einzeln fort oder reihen Sie sie ein.</translation>
    </message>
    <message>
        <source>Follows the run again.</source>
        <translation>Verfolgt den Lauf wieder.</translation>
    </message>
    <message>
        <source>Only a run that is queued or running can be stopped.</source>
        <translation>Nur ein eingereihter oder aktiver Lauf lässt sich stoppen.</translation>
    </message>
    <message>
        <source>Takes the selected runs out of the queue.</source>
        <translation>Nimmt die ausgewählten Läufe aus der Warteschlange.</translation>
    </message>
    <message>
        <source>Saves and stops the selected runs.</source>
        <translation>Speichert und stoppt die ausgewählten Läufe.</translation>
    </message>
    <message>
        <source>A run that is queued or running must be stopped first.</source>
        <translation>Ein eingereihter oder aktiver Lauf muss zuerst gestoppt werden.</translation>
    </message>
    <message>
        <source>and %1 more</source>
        <translation>und %1 weitere</translation>
    </message>
    <message>
        <source>Delete this directory for good, with the run&apos;s checkpoints and weights?</source>
        <translation>Dieses Verzeichnis endgültig löschen, samt Checkpoints und Gewichten des Laufs?</translation>
    </message>
    <message>
        <source>Delete these %1 directories for good, with their checkpoints and weights?</source>
        <translation>Diese %1 Verzeichnisse endgültig löschen, samt Checkpoints und Gewichten?</translation>
    </message>
    <message>
        <source>Delete runs</source>
        <translation>Läufe löschen</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>Löschen</translation>
    </message>
    <message>
        <source>Resumes now from the newest checkpoint.</source>
        <translation>Setzt sofort ab dem neuesten Checkpoint fort.</translation>
    </message>
    <message>
        <source>Puts the run back in the queue.</source>
        <translation>Lässt den Lauf wieder warten, bis er an der Reihe ist.</translation>
    </message>
    <message>
        <source>Resumes once your earlier runs no longer need its devices.</source>
        <translation>Setzt fort, sobald Ihre früheren Läufe die benötigten Geräte freigeben.</translation>
    </message>
    <message>
        <source>Export…</source>
        <translation>Exportieren…</translation>
    </message>
</context>
<context>
    <name>paceline::RunExports</name>
    <message>
        <source>Export the report as HTML, PDF or Markdown…</source>
        <translation>Bericht als HTML, PDF oder Markdown exportieren…</translation>
    </message>
    <message>
        <source>Export the metrics as CSV…</source>
        <translation>Metriken als CSV exportieren…</translation>
    </message>
    <message>
        <source>Export the metrics</source>
        <translation>Metriken exportieren</translation>
    </message>
    <message>
        <source>CSV</source>
        <translation>CSV</translation>
    </message>
    <message>
        <source>Compressed CSV</source>
        <translation>Komprimierte CSV-Datei</translation>
    </message>
    <message>
        <source>Export the metrics for TensorBoard…</source>
        <translation>Metriken für TensorBoard exportieren…</translation>
    </message>
    <message>
        <source>Export the timeline for Perfetto…</source>
        <translation>Zeitleiste für Perfetto exportieren…</translation>
    </message>
    <message>
        <source>Export some steps of the timeline…</source>
        <translation>Schrittbereich der Zeitleiste exportieren…</translation>
    </message>
    <message>
        <source>Export the model…</source>
        <translation>Modell exportieren…</translation>
    </message>
    <message>
        <source>Export the report</source>
        <translation>Bericht exportieren</translation>
    </message>
    <message>
        <source>Web page</source>
        <translation>Webseite</translation>
    </message>
    <message>
        <source>PDF</source>
        <translation>PDF</translation>
    </message>
    <message>
        <source>Markdown</source>
        <translation>Markdown</translation>
    </message>
    <message>
        <source>Export the timeline</source>
        <translation>Zeitleiste exportieren</translation>
    </message>
    <message>
        <source>Chrome trace</source>
        <translation>Chrome-Trace</translation>
    </message>
    <message>
        <source>Compressed Chrome trace</source>
        <translation>Komprimierter Chrome-Trace</translation>
    </message>
    <message>
        <source>Export some steps of the timeline</source>
        <translation>Schrittbereich der Zeitleiste exportieren</translation>
    </message>
    <message>
        <source>A trace of fewer steps is smaller, and opens faster.</source>
        <translation>Ein Trace mit weniger Schritten ist kleiner und öffnet sich schneller.</translation>
    </message>
    <message>
        <source>First step</source>
        <translation>Erster Schritt</translation>
    </message>
    <message>
        <source>Last step</source>
        <translation>Letzter Schritt</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Abbrechen</translation>
    </message>
    <message>
        <source>Export…</source>
        <translation>Exportieren…</translation>
    </message>
    <message>
        <source>Give two steps, the earlier one first.</source>
        <translation>Geben Sie zwei Schritte an, den früheren zuerst.</translation>
    </message>
    <message>
        <source>Choose TensorBoard&apos;s log folder</source>
        <translation>Log-Ordner von TensorBoard wählen</translation>
    </message>
    <message>
        <source>Safetensors</source>
        <translation>Safetensors</translation>
    </message>
    <message>
        <source>PyTorch state dict</source>
        <translation>PyTorch-State-Dict</translation>
    </message>
    <message>
        <source>Export the model</source>
        <translation>Modell exportieren</translation>
    </message>
    <message>
        <source>Export the best model…</source>
        <translation>Das beste Modell exportieren…</translation>
    </message>
</context>
<context>
    <name>paceline::RunHeader</name>
    <message>
        <source>Change…</source>
        <translation>Ändern…</translation>
    </message>
    <message>
        <source>Export report</source>
        <translation>Bericht exportieren</translation>
    </message>
    <message>
        <source>More actions</source>
        <translation>Weitere Aktionen</translation>
    </message>
    <message>
        <source>Open the run&apos;s directory</source>
        <translation>Laufverzeichnis öffnen</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>Schließen</translation>
    </message>
    <message>
        <source>Reading</source>
        <translation>Wird gelesen</translation>
    </message>
    <message>
        <source>The run has not been read yet.</source>
        <translation>Der Lauf wurde noch nicht gelesen.</translation>
    </message>
    <message>
        <source>A queued run can be changed once it has started.</source>
        <translation>Ein eingereihter Lauf lässt sich ändern, sobald er gestartet ist.</translation>
    </message>
    <message>
        <source>Resume</source>
        <translation>Fortsetzen</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Abbrechen</translation>
    </message>
    <message>
        <source>Stop now</source>
        <translation>Sofort stoppen</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>Stoppen</translation>
    </message>
    <message>
        <source>Waiting for the run to answer.</source>
        <translation>Warten auf eine Antwort des Laufs.</translation>
    </message>
    <message>
        <source>The run has reached its end.</source>
        <translation>Der Lauf hat sein Ende erreicht.</translation>
    </message>
    <message>
        <source>Stop without saving? The steps since the last checkpoint are lost.</source>
        <translation>Ohne Speichern stoppen? Die Schritte seit dem letzten Checkpoint gehen verloren.</translation>
    </message>
</context>
<context>
    <name>paceline::RunMenu</name>
    <message>
        <source>Resume from the best checkpoint</source>
        <translation>Ab dem besten Checkpoint fortsetzen</translation>
    </message>
    <message>
        <source>Resume with the code that it last trained with</source>
        <translation>Mit dem Code des letzten Trainings fortsetzen</translation>
    </message>
    <message>
        <source>Fetch its files from the SSH hosts</source>
        <translation>Seine Dateien von den SSH-Hosts holen</translation>
    </message>
    <message>
        <source>The run is still going on.</source>
        <translation>Der Lauf ist noch im Gang.</translation>
    </message>
    <message>
        <source>No checkpoint has been validated.</source>
        <translation>Kein Checkpoint wurde validiert.</translation>
    </message>
    <message>
        <source>The run has reached its end.</source>
        <translation>Der Lauf hat sein Ende erreicht.</translation>
    </message>
    <message>
        <source>The run has had no SSH host.</source>
        <translation>Der Lauf hatte keinen SSH-Host.</translation>
    </message>
    <message>
        <source>Files are being fetched.</source>
        <translation>Es werden gerade Dateien geholt.</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Abbrechen</translation>
    </message>
    <message>
        <source>Fetching the run&apos;s files…</source>
        <translation>Die Dateien des Laufs werden geholt…</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>Schließen</translation>
    </message>
    <message>
        <source>This run has no code of yours.</source>
        <translation>Dieser Lauf enthält keinen Code von Ihnen.</translation>
    </message>
</context>
<context>
    <name>paceline::RunNotice</name>
    <message>
        <source>Show in timeline</source>
        <translation>In Zeitleiste zeigen</translation>
    </message>
    <message>
        <source>Change the setting…</source>
        <translation>Einstellung ändern…</translation>
    </message>
    <message>
        <source>Show its log</source>
        <translation>Log zeigen</translation>
    </message>
    <message>
        <source>Install and resume</source>
        <translation>Installieren und fortsetzen</translation>
    </message>
    <message>
        <source>Configure</source>
        <translation>Einrichten</translation>
    </message>
    <message>
        <source>Resume</source>
        <translation>Fortsetzen</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1: %2</translation>
    </message>
    <message>
        <source>Starting the ranks and loading the data…</source>
        <translation>Die Ränge werden gestartet und die Daten geladen…</translation>
    </message>
    <message>
        <source>Resume with the changed data</source>
        <translation>Mit den geänderten Daten fortsetzen</translation>
    </message>
    <message>
        <source>The model is trained.</source>
        <translation>Das Modell ist trainiert.</translation>
    </message>
    <message>
        <source>Export it…</source>
        <translation>Exportieren…</translation>
    </message>
</context>
<context>
    <name>paceline::RunOperations</name>
    <message>
        <source>%1: %2</source>
        <translation>%1: %2</translation>
    </message>
    <message>
        <source>With %1: %2</source>
        <translation>Mit %1: %2</translation>
    </message>
    <message>
        <source>Writing a run file…</source>
        <translation>Eine Laufdatei wird geschrieben…</translation>
    </message>
    <message>
        <source>Queueing…</source>
        <translation>Wird eingereiht…</translation>
    </message>
    <message>
        <source>Resuming…</source>
        <translation>Wird fortgesetzt…</translation>
    </message>
    <message>
        <source>Stopping…</source>
        <translation>Wird gestoppt…</translation>
    </message>
    <message>
        <source>Deleting…</source>
        <translation>Wird gelöscht…</translation>
    </message>
    <message>
        <source>Queueing the runs…</source>
        <translation>Die Läufe werden eingereiht…</translation>
    </message>
</context>
<context>
    <name>paceline::RunResultCard</name>
    <message>
        <source>All together</source>
        <translation>Alle zusammen</translation>
    </message>
    <message>
        <source>Predicted samples/s</source>
        <translation>Samples/s (Prognose)</translation>
    </message>
    <message>
        <source>these settings</source>
        <translation>diese Einstellungen</translation>
    </message>
    <message>
        <source>local steps: %1</source>
        <translation>lokale Schritte: %1</translation>
    </message>
</context>
<context>
    <name>paceline::RunTable</name>
    <message>
        <source>Runs</source>
        <translation>Läufe</translation>
    </message>
</context>
<context>
    <name>paceline::RunTableModel</name>
    <message>
        <source>Run</source>
        <translation>Lauf</translation>
    </message>
    <message>
        <source>State</source>
        <translation>Status</translation>
    </message>
    <message>
        <source>Started</source>
        <translation>Gestartet</translation>
    </message>
    <message>
        <source>Steps</source>
        <translation>Schritte</translation>
    </message>
    <message>
        <source>Policy</source>
        <translation>Strategie</translation>
    </message>
    <message>
        <source>Loss</source>
        <translation>Loss</translation>
    </message>
    <message>
        <source>Samples/s</source>
        <translation>Samples/s</translation>
    </message>
    <message>
        <source>Tags and note</source>
        <translation>Tags und Notiz</translation>
    </message>
    <message>
        <source>Select %1</source>
        <translation>%1 auswählen</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1 von %2</translation>
    </message>
</context>
<context>
    <name>paceline::RunTabs</name>
    <message>
        <source>Open runs</source>
        <translation>Offene Läufe</translation>
    </message>
    <message>
        <source>Close this run&apos;s tab. The run goes on.</source>
        <translation>Den Tab dieses Laufs schließen. Der Lauf geht weiter.</translation>
    </message>
</context>
<context>
    <name>paceline::RunsPage</name>
    <message>
        <source>Dismiss</source>
        <translation>Schließen</translation>
    </message>
</context>
<context>
    <name>paceline::SampleGrid</name>
    <message>
        <source>The first samples</source>
        <translation>Die ersten Samples</translation>
    </message>
    <message>
        <source>Labels: %1</source>
        <translation>Labels: %1</translation>
    </message>
</context>
<context>
    <name>paceline::SettingsForm</name>
    <message>
        <source>Advanced: %1</source>
        <translation>Erweitert: %1</translation>
    </message>
    <message>
        <source>A setting here has a problem.</source>
        <translation>Eine Einstellung hier hat ein Problem.</translation>
    </message>
    <message>
        <source>Python</source>
        <translation>Python</translation>
    </message>
</context>
<context>
    <name>paceline::ShareBar</name>
    <message>
        <source>Shares of the work</source>
        <translation>Arbeitsanteile</translation>
    </message>
    <message>
        <source>Left and right move a boundary; up and down choose another.</source>
        <translation>Links und Rechts verschieben eine Grenze; Auf und Ab wählen eine andere.</translation>
    </message>
</context>
<context>
    <name>paceline::ShareEditor</name>
    <message>
        <source>Split of the data</source>
        <translation>Verteilung der Daten</translation>
    </message>
    <message>
        <source>By measured speed</source>
        <translation>Nach Messung</translation>
    </message>
    <message>
        <source>Fixed</source>
        <translation>Fixiert</translation>
    </message>
    <message>
        <source>Name each host&apos;s devices to see the shares here, and to drag them</source>
        <translation>Nennen Sie die Geräte jedes Hosts, um die Anteile hier zu sehen und zu verschieben</translation>
    </message>
    <message>
        <source>One replica does all of the work</source>
        <translation>Ein Replikat erledigt die ganze Arbeit</translation>
    </message>
    <message>
        <source>Fixed shares need two replicas or more, and each host&apos;s devices named.</source>
        <translation>Für fixierte Anteile braucht es mindestens zwei Replikate, und die Geräte jedes Hosts müssen genannt sein.</translation>
    </message>
    <message>
        <source>From the last check&apos;s speeds. Drag to set fixed shares</source>
        <translation>Nach dem Tempo der letzten Prüfung. Für feste Anteile ziehen</translation>
    </message>
    <message>
        <source>Not measured yet. Use Check hosts, or drag to set fixed shares</source>
        <translation>Noch nicht gemessen. „Hosts prüfen“ wählen oder für feste Anteile ziehen</translation>
    </message>
    <message>
        <source>Drag a boundary to give a faster rank more samples</source>
        <translation>Ziehen Sie eine Grenze, um einem schnelleren Rang mehr Samples zu geben</translation>
    </message>
</context>
<context>
    <name>paceline::Sidebar</name>
    <message>
        <source>Paceline</source>
        <translation>Paceline</translation>
    </message>
    <message>
        <source>Start</source>
        <translation>Start</translation>
    </message>
    <message>
        <source>Configure</source>
        <translation>Einrichten</translation>
    </message>
    <message>
        <source>Hosts</source>
        <translation>Hosts</translation>
    </message>
    <message>
        <source>Monitor</source>
        <translation>Monitor</translation>
    </message>
    <message>
        <source>Runs</source>
        <translation>Läufe</translation>
    </message>
    <message>
        <source>ACTIVE</source>
        <translation>AKTIV</translation>
    </message>
    <message>
        <source>Light or dark</source>
        <translation>Hell/Dunkel</translation>
    </message>
    <message>
        <source>Language</source>
        <translation>Sprache</translation>
    </message>
    <message>
        <source>As the system</source>
        <translation>Wie das System</translation>
    </message>
    <message>
        <source>%1 (model-translated)</source>
        <translation>%1 (modellübersetzt)</translation>
    </message>
</context>
<context>
    <name>paceline::SourceList</name>
    <message>
        <source>%1, validation</source>
        <translation>%1, Validierung</translation>
    </message>
    <message>
        <source>training</source>
        <translation>Training</translation>
    </message>
    <message>
        <source>validation</source>
        <translation>Validierung</translation>
    </message>
    <message>
        <source>all</source>
        <translation>gesamt</translation>
    </message>
    <message>
        <source>rank %1</source>
        <translation>Rang %1</translation>
    </message>
    <message>
        <source>median of %1</source>
        <translation>Median aus %1</translation>
    </message>
    <message>
        <source>%1, weights</source>
        <translation>%1, Gewichte</translation>
    </message>
    <message>
        <source>%1, gradients</source>
        <translation>%1, Gradienten</translation>
    </message>
    <message>
        <source>optimiser %1</source>
        <translation>Optimierer %1</translation>
    </message>
</context>
<context>
    <name>paceline::StageMap</name>
    <message>
        <source>Layers by device</source>
        <translation>Schichten nach Gerät</translation>
    </message>
    <message>
        <source>Left and right choose a layer; up and down move it to another rank.</source>
        <translation>Links und rechts wählen eine Schicht; auf und ab verschieben sie auf einen anderen Rang.</translation>
    </message>
    <message>
        <source>Stage %1</source>
        <translation>Stufe %1</translation>
    </message>
    <message>
        <source>Layer %1: %2, output %3
%4 parameters %7
Stage %5, rank %6</source>
        <translation>Schicht %1: %2, Ausgabe %3
%4 Parameter %7
Stufe %5, Rang %6</translation>
    </message>
</context>
<context>
    <name>paceline::StartPage</name>
    <message>
        <source>My Python model</source>
        <translation>Mein Python-Modell</translation>
    </message>
    <message>
        <source>Your model, data and loss, from a skeleton or your own file. Fast devices do more of the work.</source>
        <translation>Modell, Daten und Loss aus einem Gerüst oder Ihrer eigenen Datei. Schnelle Geräte übernehmen mehr Arbeit.</translation>
    </message>
    <message>
        <source>My torchrun script</source>
        <translation>Mein torchrun-Skript</translation>
    </message>
    <message>
        <source>Launched, restarted and watched as it is. A script keeps its own averaging.</source>
        <translation>Wird unverändert gestartet, neu gestartet und überwacht. Ein Skript behält seine eigene Mittelung.</translation>
    </message>
    <message>
        <source>Built-in demo</source>
        <translation>Integrierte Demo</translation>
    </message>
    <message>
        <source>A small net on Fashion-MNIST, on three unequal CPU ranks of this machine.</source>
        <translation>Ein kleines Netz für Fashion-MNIST, auf drei ungleichen CPU-Rängen dieses Rechners.</translation>
    </message>
    <message>
        <source>Pipeline</source>
        <translation>Pipeline</translation>
    </message>
    <message>
        <source>A transformer cut into stages, for models that don&apos;t fit on one device.</source>
        <translation>Ein in Stufen aufgeteilter Transformer, für Modelle, die nicht auf ein Gerät passen.</translation>
    </message>
    <message>
        <source>Open…</source>
        <translation>Öffnen…</translation>
    </message>
    <message>
        <source>What do you want to train?</source>
        <translation>Was möchten Sie trainieren?</translation>
    </message>
    <message>
        <source>Start</source>
        <translation>Start</translation>
    </message>
    <message>
        <source>Nothing is training. Runs go on when the window is closed.</source>
        <translation>Gerade läuft kein Training. Läufe gehen auch bei geschlossenem Fenster weiter.</translation>
    </message>
    <message>
        <source>Recent files</source>
        <translation>Zuletzt geöffnet</translation>
    </message>
    <message>
        <source>Active runs</source>
        <translation>Aktive Läufe</translation>
    </message>
    <message>
        <source>Fine-tune a model</source>
        <translation>Modell feintunen</translation>
    </message>
    <message>
        <source>A Hugging Face model and a file of your examples. No code is needed.</source>
        <translation>Ein Modell von Hugging Face und eine Datei mit Ihren Beispielen. Kein Code nötig.</translation>
    </message>
</context>
<context>
    <name>paceline::SweepAxisRow</name>
    <message>
        <source>Setting to vary</source>
        <translation>Zu variierende Einstellung</translation>
    </message>
    <message>
        <source>Choose or type a setting</source>
        <translation>Einstellung wählen oder eingeben</translation>
    </message>
    <message>
        <source>Its values</source>
        <translation>Werte dafür</translation>
    </message>
    <message>
        <source>Its values, such as %1</source>
        <translation>Die Werte, etwa %1</translation>
    </message>
    <message>
        <source>Remove this setting</source>
        <translation>Diese Einstellung entfernen</translation>
    </message>
    <message>
        <source>takes %1</source>
        <translation>erlaubt: %1</translation>
    </message>
    <message>
        <source>now %1</source>
        <translation>derzeit %1</translation>
    </message>
</context>
<context>
    <name>paceline::SweepForm</name>
    <message>
        <source>Compare the three policies</source>
        <translation>Die drei Strategien vergleichen</translation>
    </message>
    <message>
        <source>Queue the runs</source>
        <translation>Läufe einreihen</translation>
    </message>
    <message>
        <source>Vary another setting</source>
        <translation>Weitere Einstellung variieren</translation>
    </message>
    <message>
        <source>Install missing packages on the hosts</source>
        <translation>Fehlende Pakete auf den Hosts installieren</translation>
    </message>
    <message>
        <source>The sweep&apos;s runs</source>
        <translation>Die Läufe des Sweeps</translation>
    </message>
    <message>
        <source>Back to all runs</source>
        <translation>Zurück zu allen Läufen</translation>
    </message>
    <message>
        <source>Configure a run</source>
        <translation>Lauf einrichten</translation>
    </message>
    <message>
        <source>Sweep</source>
        <translation>Sweep</translation>
    </message>
    <message>
        <source>Settings to vary</source>
        <translation>Zu variierende Einstellungen</translation>
    </message>
    <message>
        <source>Runs</source>
        <translation>Läufe</translation>
    </message>
    <message>
        <source>The runs are being checked.</source>
        <translation>Die Läufe werden gerade geprüft.</translation>
    </message>
    <message>
        <source>Correct the run file in Configure.</source>
        <translation>Korrigieren Sie die Laufdatei unter Einrichten.</translation>
    </message>
    <message>
        <source>Correct the values above.</source>
        <translation>Korrigieren Sie die Werte oben.</translation>
    </message>
    <message>
        <source>Give a setting some values. Each combination becomes a run, up to %1.</source>
        <translation>Geben Sie Werte für eine Einstellung an. Jede Kombination wird ein Lauf, höchstens %1.</translation>
    </message>
    <message>
        <source>Run</source>
        <translation>Lauf</translation>
    </message>
    <message>
        <source>Check</source>
        <translation>Prüfen</translation>
    </message>
    <message>
        <source>Valid</source>
        <translation>Gültig</translation>
    </message>
    <message>
        <source>Configure</source>
        <translation>Einrichten</translation>
    </message>
    <message>
        <source>Nothing is queued until every run is valid.</source>
        <translation>Eingereiht wird erst, wenn jeder Lauf gültig ist.</translation>
    </message>
    <message>
        <source>%1 in all. They start in this order as their devices come free, also when the window is closed.</source>
        <translation>Insgesamt %1. Sie starten in dieser Reihenfolge, sobald ihre Geräte frei werden, auch bei geschlossenem Fenster.</translation>
    </message>
    <message>
        <source>Open a run file first.</source>
        <translation>Öffnen Sie zuerst eine Laufdatei.</translation>
    </message>
    <message>
        <source>The last action is not done yet.</source>
        <translation>Die letzte Aktion ist noch nicht abgeschlossen.</translation>
    </message>
    <message>
        <source>A script keeps its own averaging.</source>
        <translation>Ein Skript behält seine eigene Mittelung.</translation>
    </message>
    <message>
        <source>Queues the run file as it is under sync, cadence and async.</source>
        <translation>Reiht die Laufdatei unverändert je einmal mit sync, cadence und async ein.</translation>
    </message>
    <message>
        <source>The form has room for %1 settings.</source>
        <translation>Das Formular hat Platz für %1 Einstellungen.</translation>
    </message>
    <message>
        <source>A sweep varies the open run file, but no run file is open.</source>
        <translation>Ein Sweep variiert die geöffnete Laufdatei, aber es ist keine geöffnet.</translation>
    </message>
</context>
<context>
    <name>paceline::SwitchInput</name>
    <message>
        <source>On</source>
        <translation>An</translation>
    </message>
    <message>
        <source>Off</source>
        <translation>Aus</translation>
    </message>
</context>
<context>
    <name>paceline::TimelineCard</name>
    <message>
        <source>Timeline</source>
        <translation>Zeitleiste</translation>
    </message>
    <message>
        <source>These are the newest steps. Scroll to zoom, and drag to pan.</source>
        <translation>Das sind die neuesten Schritte. Scrollen zum Zoomen, Ziehen zum Verschieben.</translation>
    </message>
    <message>
        <source>Back to the end</source>
        <translation>Zurück zum Ende</translation>
    </message>
    <message>
        <source>Back to live</source>
        <translation>Zurück zu live</translation>
    </message>
    <message>
        <source>Deselect</source>
        <translation>Abwählen</translation>
    </message>
    <message>
        <source>Select</source>
        <translation>Auswählen</translation>
    </message>
    <message>
        <source>Save…</source>
        <translation>Speichern…</translation>
    </message>
    <message>
        <source>Saves the interval that is shown as PNG, SVG or PDF.</source>
        <translation>Speichert den gezeigten Abschnitt als PNG, SVG oder PDF.</translation>
    </message>
    <message>
        <source>Breaks down the interval that is shown, by rank. Shift-drag selects any interval.</source>
        <translation>Schlüsselt den gezeigten Abschnitt nach Rang auf. Ziehen mit der Umschalttaste wählt einen beliebigen Abschnitt aus.</translation>
    </message>
</context>
<context>
    <name>paceline::TimelinePainter</name>
    <message>
        <source>%1 s</source>
        <translation>%1 s</translation>
    </message>
    <message>
        <source>step time</source>
        <translation>Schrittzeit</translation>
    </message>
</context>
<context>
    <name>paceline::TimelineView</name>
    <message>
        <source>Timeline</source>
        <translation>Zeitleiste</translation>
    </message>
    <message>
        <source>Plus and minus zoom, the arrows pan, Home shows the whole run and End its newest steps. Space selects what is shown, and Escape drops the selection.</source>
        <translation>Plus und Minus zoomen, die Pfeiltasten verschieben, Pos1 zeigt den ganzen Lauf und Ende seine neuesten Schritte. Die Leertaste wählt das Gezeigte aus, Esc hebt die Auswahl auf.</translation>
    </message>
    <message>
        <source>The timeline is off for this run: ddp.timeline is false.</source>
        <translation>Die Zeitleiste ist für diesen Lauf ausgeschaltet: ddp.timeline ist false.</translation>
    </message>
    <message>
        <source>Nothing was recorded.</source>
        <translation>Es wurde nichts aufgezeichnet.</translation>
    </message>
    <message>
        <source>Waiting for the first steps.</source>
        <translation>Warten auf die ersten Schritte.</translation>
    </message>
    <message>
        <source>Rank %1, step %2</source>
        <translation>Rang %1, Schritt %2</translation>
    </message>
    <message>
        <source>Rank %1, steps %2 to %3</source>
        <translation>Rang %1, Schritte %2 bis %3</translation>
    </message>
    <message>
        <source>Micro-batch %1, to rank %2</source>
        <translation>Micro-Batch %1, an Rang %2</translation>
    </message>
    <message>
        <source>Micro-batch %1, stage %2</source>
        <translation>Micro-Batch %1, Stufe %2</translation>
    </message>
    <message>
        <source>%1: %2 ms</source>
        <translation>%1: %2 ms</translation>
    </message>
    <message>
        <source>Drag here, or anywhere with Shift, to select an interval.</source>
        <translation>Ziehen Sie hier oder mit der Umschalttaste an beliebiger Stelle, um einen Abschnitt auszuwählen.</translation>
    </message>
</context>
<context>
    <name>paceline::TokenView</name>
    <message>
        <source>The first records, as the model sees them</source>
        <translation>Die ersten Einträge, wie das Modell sie sieht</translation>
    </message>
    <message>
        <source>%1 · %2 tokens · label: %3</source>
        <translation>%1 · %2 Tokens · Label: %3</translation>
    </message>
    <message>
        <source>%1 · %2 tokens, %3 trained</source>
        <translation>%1 · %2 Tokens, %3 trainiert</translation>
    </message>
    <message>
        <source>read by the model</source>
        <translation>vom Modell gelesen</translation>
    </message>
    <message>
        <source>read, but not trained on</source>
        <translation>gelesen, aber nicht trainiert</translation>
    </message>
    <message>
        <source>cut off</source>
        <translation>abgeschnitten</translation>
    </message>
    <message>
        <source>trained: the loss counts these tokens</source>
        <translation>trainiert: Diese Tokens gehen in den Loss ein</translation>
    </message>
</context>
<context>
    <name>paceline::WorkloadKindRow</name>
    <message>
        <source>Layers</source>
        <translation>Schichten</translation>
    </message>
    <message>
        <source>Python code</source>
        <translation>Python-Code</translation>
    </message>
    <message>
        <source>torchrun script</source>
        <translation>torchrun-Skript</translation>
    </message>
    <message>
        <source>What to train</source>
        <translation>Was trainiert wird</translation>
    </message>
    <message>
        <source>A model of built-in layers, on data files. No code is needed</source>
        <translation>Ein Modell aus integrierten Schichten, mit Daten aus Dateien. Kein Code nötig</translation>
    </message>
    <message>
        <source>Your model, data set and loss; Paceline runs the loop and the averaging</source>
        <translation>Modell, Datensatz und Loss kommen von Ihnen; Paceline übernimmt Schleife und Mittelung</translation>
    </message>
    <message>
        <source>Your program, run unchanged. Paceline launches and watches it</source>
        <translation>Ihr Programm, unverändert ausgeführt. Paceline startet und überwacht es</translation>
    </message>
    <message>
        <source>Pretrained model</source>
        <translation>Vortrainiertes Modell</translation>
    </message>
    <message>
        <source>Fine-tunes a Hugging Face model on your records. No code is needed</source>
        <translation>Fine-Tuning eines Modells von Hugging Face auf Ihren Einträgen. Kein Code nötig</translation>
    </message>
</context>
<context>
    <name>paceline::YamlPane</name>
    <message>
        <source>The run file&apos;s text</source>
        <translation>Der Text der Laufdatei</translation>
    </message>
</context>
<context>
    <name>packages_missing</name>
    <message>
        <source>%1 lacks these packages: %2. With --install, they are put in Paceline&apos;s own folder.</source>
        <translation>In %1 fehlen diese Pakete: %2. Mit --install werden sie in den Paceline-Ordner installiert.</translation>
    </message>
    <message>
        <source>Host %1: %2</source>
        <translation>Host %1: %2</translation>
    </message>
    <message>
        <source>It can&apos;t reach the Hugging Face Hub, so this machine has to download the model for it. %1</source>
        <translation>Er erreicht den Hugging Face Hub nicht, daher muss dieser Rechner das Modell für ihn herunterladen. %1</translation>
    </message>
</context>
<context>
    <name>packages_present</name>
    <message>
        <source>It has %1</source>
        <translation>Vorhanden: %1</translation>
    </message>
</context>
<context>
    <name>padding_same</name>
    <message>
        <source>padding: same needs an odd kernel and stride 1. Give a number.</source>
        <translation>padding: same braucht eine ungerade Kernelgröße und stride 1. Geben Sie eine Zahl an.</translation>
    </message>
</context>
<context>
    <name>parameter_changed</name>
    <message>
        <source>The workload changed %1 from %2 to %3. A parameter&apos;s shape, type and device must stay as they are: make that change in model().</source>
        <translation>Der Workload hat %1 von %2 in %3 geändert. Form, Typ und Gerät eines Parameters müssen gleich bleiben: Nehmen Sie diese Änderung in model() vor.</translation>
    </message>
</context>
<context>
    <name>parameter_replaced</name>
    <message>
        <source>The workload added %1 to the model during the run, or put a new Parameter in its place. No optimiser trains that. Build it in model(), frozen if need be, and assign new values to its data.</source>
        <translation>Der Workload hat dem Modell während des Laufs %1 hinzugefügt oder einen neuen Parameter an dessen Stelle gesetzt. Diesen trainiert kein Optimierer. Bauen Sie ihn in model() auf, notfalls eingefroren, und weisen Sie neue Werte seinem data zu.</translation>
    </message>
</context>
<context>
    <name>partitioned</name>
    <message>
        <source>There is no connection between it and these ranks: %1. Check the network and the firewalls.</source>
        <translation>Zwischen ihm und diesen Rängen besteht keine Verbindung: %1. Prüfen Sie das Netzwerk und die Firewalls.</translation>
    </message>
</context>
<context>
    <name>patch_busy</name>
    <message>
        <source>Another change to %1 is under way. Try again when it is done.</source>
        <translation>Eine andere Änderung an %1 läuft gerade. Versuchen Sie es danach erneut.</translation>
    </message>
</context>
<context>
    <name>patch_declined</name>
    <message>
        <source>The workload&apos;s apply_patch did not take the change, so nothing has changed. To build the workload anew with it, use &apos;paceline patch --as warm&apos;; for a new run, --as cold.</source>
        <translation>apply_patch des Workloads hat die Änderung nicht angenommen, daher bleibt alles unverändert. Um den Workload damit neu aufzubauen, verwenden Sie &apos;paceline patch --as warm&apos;, für einen neuen Lauf --as cold.</translation>
    </message>
</context>
<context>
    <name>patch_kind</name>
    <message>
        <source>This is a hot change: the new ranks join the others, which go on meanwhile.</source>
        <translation>Änderung der Art „hot“: Die neuen Ränge treten den anderen bei, die währenddessen weiterlaufen.</translation>
    </message>
    <message>
        <source>This is a hot change: all ranks take it at one step, and go on.</source>
        <translation>Änderung der Art „hot“: Alle Ränge übernehmen sie im selben Schritt und laufen weiter.</translation>
    </message>
    <message>
        <source>This is a warm change: the run saves, and starts again from there.</source>
        <translation>Änderung der Art „warm“: Der Lauf speichert und startet von dort neu.</translation>
    </message>
    <message>
        <source>This is a cold change: this run stops, and a new one starts from the beginning.</source>
        <translation>Änderung der Art „cold“: Dieser Lauf stoppt, und ein neuer beginnt von vorn.</translation>
    </message>
</context>
<context>
    <name>patch_late</name>
    <message>
        <source>The run ended before it took the change. Resume it with --set.</source>
        <translation>Der Lauf endete, bevor er die Änderung übernommen hat. Setzen Sie ihn mit --set fort.</translation>
    </message>
</context>
<context>
    <name>patch_split</name>
    <message>
        <source>Its apply_patch returned a different answer from rank 0&apos;s. Make it return the same on all ranks, and resume the run.</source>
        <translation>Sein apply_patch hat eine andere Antwort gegeben als das von Rang 0. Sorgen Sie für dieselbe Antwort auf allen Rängen und setzen Sie den Lauf fort.</translation>
    </message>
</context>
<context>
    <name>patch_unsupported</name>
    <message>
        <source>This is a %1 change, but the run&apos;s patch_support is [%2]. Start a new run for it.</source>
        <translation>Das ist eine Änderung der Art „%1“, aber patch_support des Laufs ist [%2]. Starten Sie dafür einen neuen Lauf.</translation>
    </message>
</context>
<context>
    <name>patched</name>
    <message>
        <source>Made from %2, with %1</source>
        <translation>Aus %2 erstellt, mit %1</translation>
    </message>
    <message>
        <source>Starting again with %1</source>
        <translation>Neustart mit %1</translation>
    </message>
    <message>
        <source>Changed after step %1: %2</source>
        <translation>Nach Schritt %1 geändert: %2</translation>
    </message>
    <message>
        <source>The workload declined a change after step %1: %2</source>
        <translation>Der Workload hat nach Schritt %1 eine Änderung abgelehnt: %2</translation>
    </message>
    <message>
        <source>All ranks took the change after step %1.</source>
        <translation>Alle Ränge haben die Änderung nach Schritt %1 übernommen.</translation>
    </message>
    <message>
        <source>The new ranks have joined the others, by step %1.</source>
        <translation>Die neuen Ränge sind den anderen bis Schritt %1 beigetreten.</translation>
    </message>
    <message>
        <source>The run stopped at step %1, and is starting again.</source>
        <translation>Der Lauf hat bei Schritt %1 gestoppt und startet neu.</translation>
    </message>
    <message>
        <source>The new run is %1</source>
        <translation>Der neue Lauf ist %1</translation>
    </message>
</context>
<context>
    <name>peer_lost</name>
    <message>
        <source>The connection to another rank broke. Check the network and the other ranks&apos; logs. %1</source>
        <translation>Die Verbindung zu einem anderen Rang ist abgebrochen. Prüfen Sie das Netzwerk und die Logs der anderen Ränge. %1</translation>
    </message>
</context>
<context>
    <name>placed_twice</name>
    <message>
        <source>&apos;%1&apos; and &apos;%2&apos; run together, but are given different places. Remove one.</source>
        <translation>„%1“ und „%2“ laufen zusammen, sind aber verschieden platziert. Entfernen Sie eine der Angaben.</translation>
    </message>
</context>
<context>
    <name>plan_too_large</name>
    <message>
        <source>A plan may have %1 micro-batches and %2 operations; this has %3 and %4. Use fewer micro-batches, and training.grad_accumulation.</source>
        <translation>Ein Plan darf %1 Micro-Batches und %2 Operationen haben; dieser hat %3 und %4. Verwenden Sie weniger Micro-Batches und dafür training.grad_accumulation.</translation>
    </message>
</context>
<context>
    <name>planned</name>
    <message>
        <source>layer &apos;%1&apos;</source>
        <translation>Schicht „%1“</translation>
    </message>
    <message>
        <source>layers &apos;%1&apos; to &apos;%2&apos;</source>
        <translation>Schichten „%1“ bis „%2“</translation>
    </message>
    <message>
        <source>Stage %1: %2, on ranks %3</source>
        <translation>Stufe %1: %2, auf den Rängen %3</translation>
    </message>
    <message>
        <source>Stage %1: %2, on rank %3</source>
        <translation>Stufe %1: %2, auf Rang %3</translation>
    </message>
</context>
<context>
    <name>policy_too_large</name>
    <message>
        <source>%1 was not timed, since a GPU lacks the memory for it</source>
        <translation>%1 wurde nicht gemessen, da einer GPU der Speicher dafür fehlt</translation>
    </message>
</context>
<context>
    <name>pool_padding</name>
    <message>
        <source>A pool&apos;s padding may be at most half of its kernel. Lower it.</source>
        <translation>Das Padding einer Pooling-Schicht darf höchstens halb so groß sein wie ihr Kernel. Verringern Sie es.</translation>
    </message>
</context>
<context>
    <name>precision_chosen</name>
    <message>
        <source>The precision is %1, which suits all devices</source>
        <translation>Die Genauigkeit ist %1, was zu allen Geräten passt</translation>
    </message>
</context>
<context>
    <name>preview_failed</name>
    <message>
        <source>The records can&apos;t be shown: %1.</source>
        <translation>Die Einträge können nicht gezeigt werden: %1.</translation>
    </message>
</context>
<context>
    <name>probe_failed</name>
    <message>
        <source>Paceline&apos;s probe failed, so no more is recorded of this rank. The script goes on. %1</source>
        <translation>Die Messsonde von Paceline ist ausgefallen, daher wird von diesem Rang nichts mehr aufgezeichnet. Das Skript läuft weiter. %1</translation>
    </message>
</context>
<context>
    <name>question</name>
    <message>
        <source>The login to %1 waits for an answer. Open the run, or watch it, to give it.</source>
        <translation>Die Anmeldung bei %1 wartet auf eine Antwort. Öffnen oder verfolgen Sie den Lauf, um zu antworten.</translation>
    </message>
</context>
<context>
    <name>queue_held</name>
    <message>
        <source>%1 may still be using %2, but its supervisor keeps ending. Resume or stop that run. Or stop this one, and resume it without the queue.</source>
        <translation>%1 verwendet möglicherweise noch %2, aber sein Supervisor endet immer wieder. Setzen Sie jenen Lauf fort oder stoppen Sie ihn. Oder stoppen Sie diesen und setzen Sie ihn ohne Warteschlange fort.</translation>
    </message>
</context>
<context>
    <name>queued</name>
    <message>
        <source>Waiting until %1 is done with %3 on %2.</source>
        <translation>Wartet, bis %1 das Gerät %3 auf %2 freigibt.</translation>
    </message>
    <message>
        <source>Waiting until %1 is done with the devices of %2.</source>
        <translation>Wartet, bis %1 die Geräte von %2 freigibt.</translation>
    </message>
</context>
<context>
    <name>range</name>
    <message>
        <source>from %1 to %2</source>
        <translation>von %1 bis %2</translation>
    </message>
    <message>
        <source>above %1</source>
        <translation>über %1</translation>
    </message>
    <message>
        <source>from %1</source>
        <translation>ab %1</translation>
    </message>
    <message>
        <source>%1 and below %2</source>
        <translation>%1 und unter %2</translation>
    </message>
    <message>
        <source>%1 and up to %2</source>
        <translation>%1 und bis höchstens %2</translation>
    </message>
</context>
<context>
    <name>rank_count</name>
    <message>
        <source>A replica takes %1 ranks here, but the run has %2. Give it a multiple of %1, or name other devices.</source>
        <translation>Ein Replikat braucht hier %1 Ränge, der Lauf hat aber %2. Geben Sie ihm ein Vielfaches von %1 oder nennen Sie andere Geräte.</translation>
    </message>
    <message>
        <source>%1 stages take %2 ranks, but the run has %3. Use fewer stages, or the interleaved schedule, which gives a rank several.</source>
        <translation>%1 Stufen brauchen %2 Ränge, der Lauf hat aber %3. Verwenden Sie weniger Stufen oder den Schedule interleaved, der einem Rang mehrere gibt.</translation>
    </message>
    <message>
        <source>A replica takes %1 ranks (%3 in the pipeline x tp_size %4), but the run has %2. Give it a multiple of %1, or change these numbers.</source>
        <translation>Ein Replikat braucht %1 Ränge (%3 in der Pipeline x tp_size %4), der Lauf hat aber %2. Geben Sie ihm ein Vielfaches von %1 oder ändern Sie diese Zahlen.</translation>
    </message>
</context>
<context>
    <name>rank_exited</name>
    <message>
        <source>Its process ended early, with status %1. See its log.</source>
        <translation>Sein Prozess endete vorzeitig mit Status %1. Siehe sein Log.</translation>
    </message>
</context>
<context>
    <name>rank_hung</name>
    <message>
        <source>It has made no progress for %1 s; its phase is %2. See its stack, or raise cluster.hang_after if that is as expected.</source>
        <translation>Er macht seit %1 s keinen Fortschritt (Phase: %2). Sehen Sie sich seinen Stack an oder erhöhen Sie cluster.hang_after, falls das zu erwarten ist.</translation>
    </message>
</context>
<context>
    <name>rank_killed</name>
    <message>
        <source>Its process was killed (signal 9), by someone or for lack of memory. Check the host&apos;s memory.</source>
        <translation>Sein Prozess wurde zwangsweise beendet (Signal 9), von jemandem oder wegen Speichermangels. Prüfen Sie den Speicher des Hosts.</translation>
    </message>
    <message>
        <source>Its process ended on signal %1 (%2). See its log.</source>
        <translation>Sein Prozess endete durch Signal %1 (%2). Siehe sein Log.</translation>
    </message>
</context>
<context>
    <name>rank_left_empty</name>
    <message>
        <source>That would leave a rank without a layer.</source>
        <translation>Dann hätte ein Rang keine Schicht mehr.</translation>
    </message>
</context>
<context>
    <name>rank_silent</name>
    <message>
        <source>It has given no sign of life for %1 s, though its host answers. Its process is stopped, or its host is swapping.</source>
        <translation>Er gibt seit %1 s kein Lebenszeichen, obwohl sein Host antwortet. Sein Prozess ist angehalten, oder sein Host swappt.</translation>
    </message>
</context>
<context>
    <name>rank_speeds</name>
    <message>
        <source>Samples/s of its ranks: %1</source>
        <translation>Samples/s seiner Ränge: %1</translation>
    </message>
</context>
<context>
    <name>ranks_go_on</name>
    <message>
        <source>%1 The run goes on with %2 of its %3 ranks.</source>
        <translation>%1 Der Lauf geht mit %2 seiner %3 Ränge weiter.</translation>
    </message>
</context>
<context>
    <name>ranks_regroup</name>
    <message>
        <source>%1 The ranks regroup.</source>
        <translation>%1 Die Ränge gruppieren sich neu.</translation>
    </message>
</context>
<context>
    <name>ratio_count</name>
    <message>
        <source>There are %1 ratios for %2 ranks. Give one for each rank.</source>
        <translation>Es gibt %1 Anteile für %2 Ränge. Geben Sie einen pro Rang an.</translation>
    </message>
    <message>
        <source>There are %1 ratios for %2 replicas. Give one for each replica.</source>
        <translation>Es gibt %1 Anteile für %2 Replikate. Geben Sie einen pro Replikat an.</translation>
    </message>
</context>
<context>
    <name>reached</name>
    <message>
        <source>To %1: %2, %3, encrypted</source>
        <translation>Zu %1: %2, %3, verschlüsselt</translation>
    </message>
    <message>
        <source>To %1: %2, from %4, not encrypted</source>
        <translation>Zu %1: %2, von %4, unverschlüsselt</translation>
    </message>
</context>
<context>
    <name>reading_records</name>
    <message>
        <source>Reading the records</source>
        <translation>Die Einträge werden gelesen</translation>
    </message>
</context>
<context>
    <name>reconnected</name>
    <message>
        <source>Connected to %1 again</source>
        <translation>Wieder mit %1 verbunden</translation>
    </message>
</context>
<context>
    <name>records_cut</name>
    <message>
        <source>%1 of %2 records were cut short at %3 tokens, by max_length or the model. The first is %4.</source>
        <translation>%1 von %2 Einträgen wurden durch max_length oder das Modell nach %3 Tokens abgeschnitten. Der erste ist %4.</translation>
    </message>
</context>
<context>
    <name>records_left_out</name>
    <message>
        <source>%1 of %2 records are left out, because they have nothing to train on in their first %3 tokens. The first is %4. Raise workload.fine_tune.max_length to keep them.</source>
        <translation>%1 von %2 Einträgen werden weggelassen, weil unter ihren ersten %3 Tokens keines ist, auf dem trainiert werden kann. Der erste ist %4. Erhöhen Sie workload.fine_tune.max_length, um sie zu behalten.</translation>
    </message>
</context>
<context>
    <name>records_repeated</name>
    <message>
        <source>%1 validation records are in the training data too, so they are left out of the validation.</source>
        <translation>%1 Validierungseinträge kommen auch in den Trainingsdaten vor und werden daher bei der Validierung weggelassen.</translation>
    </message>
</context>
<context>
    <name>relay_restarted</name>
    <message>
        <source>The relay on this machine had ended, and has been started again</source>
        <translation>Das Relay auf diesem Rechner hatte sich beendet und wurde neu gestartet</translation>
    </message>
    <message>
        <source>The relay on %1 had ended, and has been started again</source>
        <translation>Das Relay auf %1 hatte sich beendet und wurde neu gestartet</translation>
    </message>
</context>
<context>
    <name>remote_code</name>
    <message>
        <source>%1 needs Python code that comes with it. If you trust its author to run code on your hosts, set workload.fine_tune.trust_remote_code.</source>
        <translation>%1 braucht mitgelieferten Python-Code. Wenn Sie seinem Autor so weit vertrauen, dass sein Code auf Ihren Hosts laufen darf, setzen Sie workload.fine_tune.trust_remote_code.</translation>
    </message>
    <message>
        <source>%1 needs code from the hub, such as a kernel. If you trust its author to run code on your hosts, set workload.fine_tune.trust_remote_code. %2</source>
        <translation>%1 braucht Code vom Hub, etwa einen Kernel. Wenn Sie seinem Autor so weit vertrauen, dass sein Code auf Ihren Hosts laufen darf, setzen Sie workload.fine_tune.trust_remote_code. %2</translation>
    </message>
</context>
<context>
    <name>replicas_differ</name>
    <message>
        <source>The optimiser has parameters that DistributedDataParallel doesn&apos;t average. Unless that is meant, add or unfreeze them before the model is wrapped.</source>
        <translation>Der Optimierer hat Parameter, die DistributedDataParallel nicht mittelt. Falls das nicht gewollt ist, fügen Sie sie hinzu oder machen Sie sie trainierbar, bevor das Modell verpackt wird.</translation>
    </message>
    <message>
        <source>The script never calls its DistributedDataParallel wrapper. Call that in place of the model inside it.</source>
        <translation>Das Skript ruft seinen DistributedDataParallel-Wrapper nie auf. Rufen Sie ihn anstelle des Modells darin auf.</translation>
    </message>
    <message>
        <source>The last forward pass before the optimiser&apos;s step ran under no_sync(). Unless that is meant, run it outside no_sync().</source>
        <translation>Der letzte Vorwärtsdurchlauf vor dem Schritt des Optimierers lief unter no_sync(). Falls das nicht gewollt ist, führen Sie ihn außerhalb von no_sync() aus.</translation>
    </message>
    <message>
        <source>DistributedDataParallel averages the gradients, so look for code that changes weights, gradients or the optimiser differently on each rank.</source>
        <translation>DistributedDataParallel mittelt die Gradienten. Suchen Sie daher nach Code, der Gewichte, Gradienten oder den Optimierer auf jedem Rang anders ändert.</translation>
    </message>
    <message>
        <source>Unless that is meant, wrap the model in DistributedDataParallel, and call the wrapper.</source>
        <translation>Falls das nicht gewollt ist, verpacken Sie das Modell in DistributedDataParallel und rufen Sie den Wrapper auf.</translation>
    </message>
    <message>
        <source>The ranks&apos; weights are %1 apart at step %2, so they train different models. %3</source>
        <translation>Die Gewichte der Ränge liegen in Schritt %2 um %1 auseinander, sie trainieren also verschiedene Modelle. %3</translation>
    </message>
    <message>
        <source>Their learning rates differ. Set the rate, and step its scheduler, in the same way on every rank.</source>
        <translation>Ihre Lernraten unterscheiden sich. Setzen Sie die Lernrate auf jedem Rang gleich und rufen Sie den Scheduler überall gleich auf.</translation>
    </message>
</context>
<context>
    <name>rerouted</name>
    <message>
        <source>A host that forwarded for others is lost, so they take other routes</source>
        <translation>Ein Host, der für andere weitergeleitet hat, ist verloren, daher nehmen diese andere Routen</translation>
    </message>
</context>
<context>
    <name>resource_class</name>
    <message>
        <source>The workload&apos;s resource_class is %1, but %2 of %3 ranks are on other devices. Change the hosts&apos; devices, or the class.</source>
        <translation>resource_class des Workloads ist %1, aber %2 von %3 Rängen laufen auf anderen Geräten. Ändern Sie devices der Hosts oder die Klasse.</translation>
    </message>
</context>
<context>
    <name>restarted</name>
    <message>
        <source>%1 The script is started again: restart %2 of %3.</source>
        <translation>%1 Das Skript wird neu gestartet: Neustart %2 von %3.</translation>
    </message>
    <message>
        <source>%1 The run is launched again from its newest checkpoint: restart %2 of %3.</source>
        <translation>%1 Der Lauf wird ab seinem neuesten Checkpoint neu gestartet: Neustart %2 von %3.</translation>
    </message>
</context>
<context>
    <name>revision_not_found</name>
    <message>
        <source>%1 has no branch, tag or commit %2. Correct workload.fine_tune.revision.</source>
        <translation>%1 hat keinen Branch, Tag oder Commit %2. Korrigieren Sie workload.fine_tune.revision.</translation>
    </message>
</context>
<context>
    <name>revived</name>
    <message>
        <source>Starting rank %1 again</source>
        <translation>Rang %1 wird neu gestartet</translation>
    </message>
</context>
<context>
    <name>route</name>
    <message>
        <source>through %1</source>
        <translation>über %1</translation>
    </message>
    <message>
        <source>through this machine&apos;s SSH</source>
        <translation>über SSH dieses Rechners</translation>
    </message>
    <message>
        <source>direct</source>
        <translation>direkt</translation>
    </message>
</context>
<context>
    <name>run_ambiguous</name>
    <message>
        <source>Several runs are named %1. Give the directory: %2</source>
        <translation>Mehrere Läufe heißen %1. Geben Sie das Verzeichnis an: %2</translation>
    </message>
</context>
<context>
    <name>run_exists</name>
    <message>
        <source>%1 is not empty. Choose another directory, or resume the run in it.</source>
        <translation>%1 ist nicht leer. Wählen Sie ein anderes Verzeichnis oder setzen Sie den Lauf darin fort.</translation>
    </message>
</context>
<context>
    <name>run_file_changed</name>
    <message>
        <source>%1 has changed, but a resumed run keeps its settings. Change them with --set.</source>
        <translation>%1 hat sich geändert, aber ein fortgesetzter Lauf behält seine Einstellungen. Ändern Sie sie mit --set.</translation>
    </message>
</context>
<context>
    <name>run_own_file</name>
    <message>
        <source>%1 is among a run&apos;s own files, which must stay as they are. Choose another place.</source>
        <translation>%1 gehört zu den eigenen Dateien eines Laufs, die unverändert bleiben müssen. Wählen Sie einen anderen Ort.</translation>
    </message>
</context>
<context>
    <name>same_file</name>
    <message>
        <source>That would write over %1 itself. Choose another file.</source>
        <translation>Das würde %1 selbst überschreiben. Wählen Sie eine andere Datei.</translation>
    </message>
</context>
<context>
    <name>saved</name>
    <message>
        <source>Saved a checkpoint at step %1</source>
        <translation>Checkpoint bei Schritt %1 gespeichert</translation>
    </message>
</context>
<context>
    <name>schema_differs</name>
    <message>
        <source>This rank&apos;s model differs from rank 0&apos;s: %1. Build the same model on every rank.</source>
        <translation>Das Modell dieses Rangs weicht von dem auf Rang 0 ab: %1. Bauen Sie auf jedem Rang dasselbe Modell.</translation>
    </message>
    <message>
        <source>The model of rank %1 has other layers or shapes than that of rank %2. Build the same model on every rank, and check the hosts&apos; data_root.</source>
        <translation>Das Modell von Rang %1 hat andere Schichten oder Formen als das von Rang %2. Bauen Sie auf jedem Rang dasselbe Modell und prüfen Sie data_root der Hosts.</translation>
    </message>
</context>
<context>
    <name>schema_mismatch</name>
    <message>
        <source>The model&apos;s schema hash is %1, not the one in workload.model_schema_hash. These tensors differ (found -&gt; expected): %2. Restore the model, or change the hash.</source>
        <translation>Der Schema-Hash des Modells ist %1, nicht der aus workload.model_schema_hash. Diese Tensoren weichen ab (gefunden -&gt; erwartet): %2. Stellen Sie das Modell wieder her oder ändern Sie den Hash.</translation>
    </message>
    <message>
        <source>The model&apos;s schema hash is %1, not the one in workload.model_schema_hash. No model with that one has run on this host, to compare with. This model&apos;s tensors are listed in %2. Restore the model, or change the hash.</source>
        <translation>Der Schema-Hash des Modells ist %1, nicht der aus workload.model_schema_hash. Auf diesem Host lief noch kein Modell mit jenem Hash, mit dem sich vergleichen ließe. Die Tensoren dieses Modells stehen in %2. Stellen Sie das Modell wieder her oder ändern Sie den Hash.</translation>
    </message>
    <message>
        <source>%1 holds another model. These tensors differ (file -&gt; model): %2. Correct training.init_from, or the model.</source>
        <translation>%1 enthält ein anderes Modell. Diese Tensoren weichen ab (Datei -&gt; Modell): %2. Korrigieren Sie training.init_from oder das Modell.</translation>
    </message>
    <message>
        <source>%1 holds another model. These tensors differ (checkpoint -&gt; model): %2. Restore the model, resume with --keep-code, or start a new run.</source>
        <translation>%1 enthält ein anderes Modell. Diese Tensoren unterscheiden sich (Checkpoint -&gt; Modell): %2. Stellen Sie das Modell wieder her, setzen Sie mit --keep-code fort, oder starten Sie einen neuen Lauf.</translation>
    </message>
    <message>
        <source>%1 The column %2 counts the rows, so it is no input. If Paceline 0.1 trained these weights with it, set workload.dataset.reader_version to 1.</source>
        <translation>%1 Die Spalte %2 zählt die Zeilen und ist daher keine Eingabe. Falls Paceline 0.1 diese Gewichte mit ihr trainiert hat, setzen Sie workload.dataset.reader_version auf 1.</translation>
    </message>
    <message>
        <source>The workload now builds another model than the run trained: %1 differs. Restore its files.</source>
        <translation>Der Workload baut jetzt ein anderes Modell auf als das, welches der Lauf trainiert hat: %1 weicht ab. Stellen Sie seine Dateien wieder her.</translation>
    </message>
</context>
<context>
    <name>script_not_run</name>
    <message>
        <source>The script was not run, since it would write its files; so there is no prediction</source>
        <translation>Das Skript wurde nicht ausgeführt, da es seine Dateien schreiben würde; daher gibt es keine Prognose</translation>
    </message>
</context>
<context>
    <name>second_document</name>
    <message>
        <source>A second document begins here. Keep one to a file.</source>
        <translation>Hier beginnt ein zweites Dokument. Verwenden Sie nur eines pro Datei.</translation>
    </message>
</context>
<context>
    <name>secrets_left_out</name>
    <message>
        <source>These files may hold credentials, and are not copied: %1. If the code needs one, name it in workload.runtime.include.</source>
        <translation>Diese Dateien können Zugangsdaten enthalten und werden nicht kopiert: %1. Braucht der Code eine davon, nennen Sie sie in workload.runtime.include.</translation>
    </message>
    <message>
        <source>These files of the data may hold credentials, so it gets them empty: %1. If the code needs one, name it in workload.runtime.include.</source>
        <translation>Diese Dateien der Daten können Zugangsdaten enthalten, daher erhält er sie leer: %1. Braucht der Code eine davon, nennen Sie sie in workload.runtime.include.</translation>
    </message>
</context>
<context>
    <name>set_up</name>
    <message>
        <source>1 rank</source>
        <translation>1 Rang</translation>
    </message>
    <message>
        <source>%1 ranks on 1 host</source>
        <translation>%1 Ränge auf 1 Host</translation>
    </message>
    <message>
        <source>%1 ranks on %2 hosts</source>
        <translation>%1 Ränge auf %2 Hosts</translation>
    </message>
    <message>
        <source>%1 stages</source>
        <translation>%1 Stufen</translation>
    </message>
</context>
<context>
    <name>shape_changed</name>
    <message>
        <source>Layer %1 gave %2, but the plan has %3. Between ranks a sample&apos;s shape is fixed: pad all batches to one length.</source>
        <translation>Schicht %1 lieferte %2, der Plan sieht aber %3 vor. Zwischen Rängen ist die Form eines Samples fest: Füllen Sie alle Batches auf dieselbe Länge auf.</translation>
    </message>
</context>
<context>
    <name>similar_labels</name>
    <message>
        <source>The labels %1 (%2) and %3 (%4) count as two classes. If they are one, spell them alike.</source>
        <translation>Die Labels %1 (%2) und %3 (%4) zählen als zwei Klassen. Wenn es nur eine ist, schreiben Sie sie gleich.</translation>
    </message>
</context>
<context>
    <name>single_sample</name>
    <message>
        <source>Batch norm can&apos;t train on a single sample. If that is an epoch&apos;s last batch, set training.drop_last. Otherwise raise the batch size, or lower training.grad_accumulation.</source>
        <translation>Batch-Norm kann nicht mit einem einzelnen Beispiel trainieren. Ist das der letzte Batch einer Epoche, setzen Sie training.drop_last. Erhöhen Sie andernfalls die Batchgröße, oder verringern Sie training.grad_accumulation.</translation>
    </message>
</context>
<context>
    <name>single_samples</name>
    <message>
        <source>A micro-batch may have a single sample, of which batch_norm takes no statistics. Use fewer or larger micro-batches.</source>
        <translation>Ein Micro-Batch kann aus einem einzigen Sample bestehen, aus dem batch_norm keine Statistik bildet. Verwenden Sie weniger oder größere Micro-Batches.</translation>
    </message>
</context>
<context>
    <name>snapshot_too_large</name>
    <message>
        <source>%1 Or resume with --keep-code.</source>
        <translation>%1 Oder setzen Sie mit --keep-code fort.</translation>
    </message>
    <message>
        <source>The code to copy is past the limit of 256 MiB or 20,000 files. The largest: %1. List what isn&apos;t code in workload.runtime.exclude, or name it as workload.dataset.root. To copy a smaller folder, name it in workload.runtime.module_search_roots.</source>
        <translation>Der zu kopierende Code überschreitet die Grenze von 256 MiB oder 20.000 Dateien. Am größten: %1. Tragen Sie alles, was kein Code ist, in workload.runtime.exclude ein oder geben Sie es als workload.dataset.root an. Um einen kleineren Ordner zu kopieren, nennen Sie ihn in workload.runtime.module_search_roots.</translation>
    </message>
</context>
<context>
    <name>ssh_config</name>
    <message>
        <source>The SSH configuration cannot be read: %1. Correct it.</source>
        <translation>Die SSH-Konfiguration kann nicht gelesen werden: %1. Korrigieren Sie sie.</translation>
    </message>
</context>
<context>
    <name>stage_count</name>
    <message>
        <source>There are %2 stages, but this lists %1. Give a device for each.</source>
        <translation>Es gibt %2 Stufen, die Liste nennt aber %1. Geben Sie für jede ein Gerät an.</translation>
    </message>
</context>
<context>
    <name>stage_device</name>
    <message>
        <source>Stage %1 runs on rank %2, by stage_devices or another layer&apos;s entry. Name one device for it.</source>
        <translation>Stufe %1 läuft laut stage_devices oder dem Eintrag einer anderen Schicht auf Rang %2. Nennen Sie dafür nur ein Gerät.</translation>
    </message>
</context>
<context>
    <name>stage_empty</name>
    <message>
        <source>With layer %1 in stage %2, no layer is left for stage %3. Move it, or use fewer stages.</source>
        <translation>Mit Schicht %1 in Stufe %2 bleibt für Stufe %3 keine Schicht übrig. Verschieben Sie sie oder verwenden Sie weniger Stufen.</translation>
    </message>
</context>
<context>
    <name>stage_order</name>
    <message>
        <source>Layer %1 is in stage %2, but layer %3 before it is in stage %4. Stages follow the layers&apos; order.</source>
        <translation>Schicht %1 liegt in Stufe %2, die frühere Schicht %3 aber in Stufe %4. Stufen folgen der Reihenfolge der Schichten.</translation>
    </message>
</context>
<context>
    <name>stalled</name>
    <message>
        <source>A collective has not ended in %1 s. %2</source>
        <translation>Eine kollektive Operation ist nach %1 s nicht abgeschlossen. %2</translation>
    </message>
    <message>
        <source>Check the network. If the GPUs are busy meanwhile, set NCCL_P2P_DISABLE to 1 in workload.runtime.env.</source>
        <translation>Prüfen Sie das Netzwerk. Sind die GPUs dabei ausgelastet, setzen Sie NCCL_P2P_DISABLE in workload.runtime.env auf 1.</translation>
    </message>
    <message>
        <source>If the GPUs are busy meanwhile, set NCCL_P2P_DISABLE to 1 in workload.runtime.env.</source>
        <translation>Sind die GPUs dabei ausgelastet, setzen Sie NCCL_P2P_DISABLE in workload.runtime.env auf 1.</translation>
    </message>
    <message>
        <source>Check the network between the hosts, and their firewalls.</source>
        <translation>Prüfen Sie das Netzwerk zwischen den Hosts und deren Firewalls.</translation>
    </message>
    <message>
        <source>Check whether the host is overloaded or swapping, and see the ranks&apos; logs.</source>
        <translation>Prüfen Sie, ob der Host überlastet ist oder swappt, und sehen Sie in den Logs der Ränge nach.</translation>
    </message>
    <message>
        <source>All ranks have been in one collective for %1 s. %2</source>
        <translation>Alle Ränge stecken seit %1 s in derselben kollektiven Operation. %2</translation>
    </message>
</context>
<context>
    <name>state_dict_changed</name>
    <message>
        <source>These entries of the state dict have come or gone during the run: %1. To resume it, model() must build the model as it is now. For pruning, call torch.nn.utils.prune.identity there.</source>
        <translation>Diese Einträge des State-Dicts sind während des Laufs hinzugekommen oder weggefallen: %1. Um ihn fortzusetzen, muss model() das Modell so aufbauen, wie es jetzt ist. Rufen Sie für Pruning dort torch.nn.utils.prune.identity auf.</translation>
    </message>
</context>
<context>
    <name>state_lost</name>
    <message>
        <source>The ranks of its replica were interrupted at different points.</source>
        <translation>Die Ränge seines Replikats wurden an verschiedenen Stellen unterbrochen.</translation>
    </message>
    <message>
        <source>None of the remaining ranks holds the whole model.</source>
        <translation>Keiner der verbliebenen Ränge hält das ganze Modell.</translation>
    </message>
</context>
<context>
    <name>state_not_finite</name>
    <message>
        <source>The step that failed left values that are not finite in %1. They start afresh.</source>
        <translation>Der fehlgeschlagene Schritt hat in %1 Werte hinterlassen, die nicht endlich sind. Sie beginnen von vorn.</translation>
    </message>
</context>
<context>
    <name>stay_awake</name>
    <message>
        <source>This machine must stay awake and online during the run. Some of these hosts reach each other only through it: %1.</source>
        <translation>Dieser Rechner muss während des Laufs wach und online bleiben. Einige dieser Hosts erreichen einander nur über ihn: %1.</translation>
    </message>
</context>
<context>
    <name>still_queued</name>
    <message>
        <source>The run is still queued. Stop it, then resume it with the change.</source>
        <translation>Der Lauf ist noch eingereiht. Stoppen Sie ihn und setzen Sie ihn dann mit der Änderung fort.</translation>
    </message>
</context>
<context>
    <name>still_running</name>
    <message>
        <source>%1 is still running. Stop it first.</source>
        <translation>%1 läuft noch. Stoppen Sie den Lauf zuerst.</translation>
    </message>
    <message>
        <source>%1 is still queued or running. Stop it first.</source>
        <translation>%1 ist noch eingereiht oder aktiv. Stoppen Sie den Lauf zuerst.</translation>
    </message>
</context>
<context>
    <name>stopping</name>
    <message>
        <source>Asked to stop</source>
        <translation>Stopp angefordert</translation>
    </message>
</context>
<context>
    <name>straggler</name>
    <message>
        <source>Rank %1 on %2 has been %3 times slower since step %6 and spends %5 of its time loading data; its share went from %7 to %8.</source>
        <translation>Rang %1 auf %2 ist seit Schritt %6 um den Faktor %3 langsamer und verbringt %5 seiner Zeit mit dem Laden von Daten; sein Anteil ging von %7 auf %8.</translation>
    </message>
    <message>
        <source>Rank %1 on %2 has been %3 times slower since step %6 and spends %5 of its time loading data; the others wait for %4 of theirs.</source>
        <translation>Rang %1 auf %2 ist seit Schritt %6 um den Faktor %3 langsamer und verbringt %5 seiner Zeit mit dem Laden von Daten; die anderen warten %4 ihrer Zeit.</translation>
    </message>
    <message>
        <source>Rank %1 on %2 has been %3 times slower since step %6; its share went from %7 to %8.</source>
        <translation>Rang %1 auf %2 ist seit Schritt %6 um den Faktor %3 langsamer; sein Anteil ging von %7 auf %8.</translation>
    </message>
    <message>
        <source>Rank %1 on %2 has been %3 times slower since step %6; the others wait for %4 of their time.</source>
        <translation>Rang %1 auf %2 ist seit Schritt %6 um den Faktor %3 langsamer; die anderen warten %4 ihrer Zeit.</translation>
    </message>
    <message>
        <source>Rank %1 on %2 spends %5 of its time loading data, and the others wait for %4 of theirs.</source>
        <translation>Rang %1 auf %2 verbringt %5 seiner Zeit mit dem Laden von Daten, und die anderen warten %4 ihrer Zeit.</translation>
    </message>
    <message>
        <source>Rank %1 on %2 works on its part of the model for %5 of the time, while the others are idle for %4 of theirs.</source>
        <translation>Rang %1 auf %2 rechnet %5 der Zeit an seinem Teil des Modells, während die anderen %4 ihrer Zeit im Leerlauf sind.</translation>
    </message>
    <message>
        <source>Rank %1 on %2 is about as fast as the others but is given more work, so they wait for %4 of their time.</source>
        <translation>Rang %1 auf %2 ist etwa so schnell wie die anderen, bekommt aber mehr Arbeit; daher warten sie %4 ihrer Zeit.</translation>
    </message>
    <message>
        <source>Rank %1 on %2 (%9) computes %3 times slower than the others, which wait for %4 of their time.</source>
        <translation>Rang %1 auf %2 (%9) rechnet um den Faktor %3 langsamer als die anderen; sie warten %4 ihrer Zeit.</translation>
    </message>
    <message>
        <source>End the other work on %3, or give the rank cores of its own in %1.</source>
        <translation>Beenden Sie die anderen Aufgaben auf %3 oder geben Sie dem Rang in %1 eigene Kerne.</translation>
    </message>
    <message>
        <source>Look for other work or overheating on %3, or choose another device in %1.</source>
        <translation>Prüfen Sie %3 auf andere Aufgaben oder Überhitzung oder wählen Sie in %1 ein anderes Gerät.</translation>
    </message>
    <message>
        <source>Give that rank a smaller batch in the script, or train the model as a Python workload, whose work can be split by speed.</source>
        <translation>Geben Sie diesem Rang im Skript einen kleineren Batch oder trainieren Sie das Modell als Python-Workload, dessen Arbeit sich nach Geschwindigkeit verteilen lässt.</translation>
    </message>
    <message>
        <source>To let the others do more, raise or remove %1.</source>
        <translation>Damit die anderen mehr übernehmen können, erhöhen oder entfernen Sie %1.</translation>
    </message>
    <message>
        <source>To split the work by speed, set %1 to %2.</source>
        <translation>Um die Arbeit nach Geschwindigkeit zu verteilen, setzen Sie %1 auf %2.</translation>
    </message>
    <message>
        <source>To split the work by speed, set %1 to %2, or ddp.policy to cadence.</source>
        <translation>Um die Arbeit nach Geschwindigkeit zu verteilen, setzen Sie %1 auf %2 oder ddp.policy auf cadence.</translation>
    </message>
    <message>
        <source>To let the others train ahead, set %1 to %2.</source>
        <translation>Damit die anderen vorausrechnen können, setzen Sie %1 auf %2.</translation>
    </message>
    <message>
        <source>Rank %1 on %2 has been %3 times slower since step %6. Other work on its host leaves it without a core for %5 of the time, and its share went from %7 to %8.</source>
        <translation>Rang %1 auf %2 ist seit Schritt %6 um den Faktor %3 langsamer. Wegen anderer Aufgaben auf seinem Host hat er %5 der Zeit keinen Kern, und sein Anteil ging von %7 auf %8.</translation>
    </message>
    <message>
        <source>Rank %1 on %2 has been %3 times slower since step %6. Other work on its host leaves it without a core for %5 of the time, and the other ranks wait for %4 of their time.</source>
        <translation>Rang %1 auf %2 ist seit Schritt %6 um den Faktor %3 langsamer. Wegen anderer Aufgaben auf seinem Host hat er %5 der Zeit keinen Kern, und die anderen Ränge warten %4 ihrer Zeit.</translation>
    </message>
    <message>
        <source>Rank %1 on %2 spends %5 of its time loading data. Even with its share of the work at %8, the others wait for %4 of their time.</source>
        <translation>Rang %1 auf %2 verbringt %5 seiner Zeit mit dem Laden von Daten. Obwohl sein Anteil an der Arbeit bei %8 liegt, warten die anderen %4 ihrer Zeit.</translation>
    </message>
    <message>
        <source>Other work on %2 leaves rank %1 without a core for %5 of the time. Even with its share of the work at %8, the other ranks wait for %4 of their time.</source>
        <translation>Wegen anderer Aufgaben auf %2 hat Rang %1 %5 der Zeit keinen Kern. Obwohl sein Anteil an der Arbeit bei %8 liegt, warten die anderen Ränge %4 ihrer Zeit.</translation>
    </message>
    <message>
        <source>Other work on %2 leaves rank %1 without a core for %5 of the time, and the other ranks wait for %4 of their time.</source>
        <translation>Wegen anderer Aufgaben auf %2 hat Rang %1 %5 der Zeit keinen Kern, und die anderen Ränge warten %4 ihrer Zeit.</translation>
    </message>
    <message>
        <source>Rank %1 on %2 (%9) computes %3 times slower than the others. Even with its share of the work at %8, they wait for %4 of their time.</source>
        <translation>Rang %1 auf %2 (%9) rechnet um den Faktor %3 langsamer als die anderen. Obwohl sein Anteil an der Arbeit bei %8 liegt, warten sie %4 ihrer Zeit.</translation>
    </message>
    <message>
        <source>That rank is too slow even with the smallest share of the work, so consider removing its device from %1.</source>
        <translation>Dieser Rang ist selbst mit dem kleinsten Anteil an der Arbeit zu langsam; erwägen Sie, sein Gerät aus %1 zu entfernen.</translation>
    </message>
    <message>
        <source>Give that rank fewer layers in %1. Run &apos;paceline plan --measure&apos; to see stages that suit the devices.</source>
        <translation>Geben Sie diesem Rang in %1 weniger Schichten. Mit &apos;paceline plan --measure&apos; sehen Sie Stufen, die zu den Geräten passen.</translation>
    </message>
</context>
<context>
    <name>stray_text</name>
    <message>
        <source>There is stray text outside the settings. Remove it.</source>
        <translation>Außerhalb der Einstellungen steht überzähliger Text. Entfernen Sie ihn.</translation>
    </message>
</context>
<context>
    <name>stuck</name>
    <message>
        <source>It has been loading its workload for %1 s. These ranks wait for it: %3.</source>
        <translation>Er lädt seit %1 s seinen Workload. Diese Ränge warten auf ihn: %3.</translation>
    </message>
    <message>
        <source>It has made no progress for %1 s; its phase is %2. No rank waits for it. It is declared lost after %4 s (cluster.hang_after).</source>
        <translation>Er macht seit %1 s keinen Fortschritt (Phase: %2). Kein Rang wartet auf ihn. Nach %4 s wird er für verloren erklärt (cluster.hang_after).</translation>
    </message>
    <message>
        <source>It has made no progress for %1 s; its phase is %2. These ranks wait for it: %3. It is declared lost after %4 s (cluster.hang_after).</source>
        <translation>Er macht seit %1 s keinen Fortschritt (Phase: %2). Diese Ränge warten auf ihn: %3. Nach %4 s wird er für verloren erklärt (cluster.hang_after).</translation>
    </message>
</context>
<context>
    <name>supervisor_gone</name>
    <message>
        <source>The run&apos;s supervisor has gone, but its ranks may still be training. Resume the run to follow it again, or stop it.</source>
        <translation>Der Supervisor des Laufs läuft nicht mehr, die Ränge trainieren aber womöglich noch. Setzen Sie den Lauf fort, um ihn wieder zu verfolgen, oder stoppen Sie ihn.</translation>
    </message>
    <message>
        <source>The run&apos;s processes were ended from outside, as by a restart. Resume it to go on from its last checkpoint.</source>
        <translation>Die Prozesse des Laufs wurden von außen beendet, etwa durch einen Neustart. Setzen Sie ihn fort, um ab dem letzten Checkpoint weiterzumachen.</translation>
    </message>
</context>
<context>
    <name>sweep_broken</name>
    <message>
        <source>Not all of the sweep could be queued, so its runs were stopped. %1</source>
        <translation>Der Sweep ließ sich nicht vollständig einreihen, daher wurden seine Läufe gestoppt. %1</translation>
    </message>
</context>
<context>
    <name>sweep_no_effect</name>
    <message>
        <source>These values have no effect on this run file, so all the runs would be the same. Vary another setting.</source>
        <translation>Diese Werte haben bei dieser Laufdatei keine Wirkung; alle Läufe wären gleich. Variieren Sie eine andere Einstellung.</translation>
    </message>
    <message>
        <source>A script keeps its own averaging, so it has no policy to compare. Make it a Python workload first.</source>
        <translation>Ein Skript behält seine eigene Mittelung, daher gibt es keine Strategie zu vergleichen. Machen Sie zuerst einen Python-Workload daraus.</translation>
    </message>
    <message>
        <source>One rank trains alone, so there is no policy to compare. Remove ddp.mode.</source>
        <translation>Ein Rang trainiert allein, daher gibt es keine Strategie zu vergleichen. Entfernen Sie ddp.mode.</translation>
    </message>
</context>
<context>
    <name>sweep_too_large</name>
    <message>
        <source>That makes %1 runs, and a sweep may have up to %2. Give fewer values.</source>
        <translation>Das ergibt %1 Läufe, ein Sweep darf aber höchstens %2 haben. Geben Sie weniger Werte an.</translation>
    </message>
</context>
<context>
    <name>sync_batch_norm</name>
    <message>
        <source>%1 is a SyncBatchNorm, which can&apos;t share its statistics here: ranks have different numbers of batches. Use BatchNorm, which takes the same weights and normalises each rank&apos;s batch, or GroupNorm.</source>
        <translation>%1 ist eine SyncBatchNorm, die ihre Statistiken hier nicht teilen kann: Ränge haben unterschiedlich viele Batches. Verwenden Sie BatchNorm, die dieselben Gewichte annimmt und den Batch jedes Rangs normalisiert, oder GroupNorm.</translation>
    </message>
</context>
<context>
    <name>syntax</name>
    <message>
        <source>This is not valid YAML: %1. Check the indentation, quotes and brackets here and on the line before.</source>
        <translation>Das ist kein gültiges YAML: %1. Prüfen Sie Einrückung, Anführungszeichen und Klammern hier und in der Zeile davor.</translation>
    </message>
</context>
<context>
    <name>tab</name>
    <message>
        <source>This line is indented with a tab, which YAML forbids. Use spaces.</source>
        <translation>Diese Zeile ist mit einem Tabulator eingerückt, was YAML verbietet. Verwenden Sie Leerzeichen.</translation>
    </message>
</context>
<context>
    <name>table_note</name>
    <message>
        <source>This is from the table&apos;s first rows only.</source>
        <translation>Dies beruht nur auf den ersten Zeilen der Tabelle.</translation>
    </message>
    <message>
        <source>The table is over 4 MiB, so the launch checks it, and says what it drops, encodes and fills.</source>
        <translation>Die Tabelle ist größer als 4 MiB. Daher wird sie beim Start geprüft, und dort steht, was weggelassen, kodiert und aufgefüllt wird.</translation>
    </message>
    <message>
        <source>The row %1 is the header.</source>
        <translation>Die Zeile %1 ist die Kopfzeile.</translation>
    </message>
    <message>
        <source>The label is the last column, %1.</source>
        <translation>Das Label ist die letzte Spalte, %1.</translation>
    </message>
    <message>
        <source>%1 has no labels, so it is not used for validation.</source>
        <translation>%1 hat keine Labels und wird daher nicht zur Validierung verwendet.</translation>
    </message>
    <message>
        <source>Dropped by the settings: %1.</source>
        <translation>Durch die Einstellungen weggelassen: %1.</translation>
    </message>
    <message>
        <source>Dropped as row counters: %1.</source>
        <translation>Als Zeilenzähler weggelassen: %1.</translation>
    </message>
    <message>
        <source>Row counters that stay inputs, as reader_version is 1: %1.</source>
        <translation>Zeilenzähler, die Eingaben bleiben, da reader_version 1 ist: %1.</translation>
    </message>
    <message>
        <source>Dropped as text that is nearly unique: %1.</source>
        <translation>Als fast eindeutiger Text weggelassen: %1.</translation>
    </message>
    <message>
        <source>Dropped as dates: %1.</source>
        <translation>Als Datumsangaben weggelassen: %1.</translation>
    </message>
    <message>
        <source>Dropped as empty: %1.</source>
        <translation>Als leer weggelassen: %1.</translation>
    </message>
    <message>
        <source>One-hot encoded, with the number of categories: %1.</source>
        <translation>One-Hot-kodiert, mit der Zahl der Kategorien: %1.</translation>
    </message>
    <message>
        <source>Only the %1 commonest values are categories in: %2.</source>
        <translation>Nur die %1 häufigsten Werte sind Kategorien in: %2.</translation>
    </message>
    <message>
        <source>Taken for the same category: %1.</source>
        <translation>Als dieselbe Kategorie behandelt: %1.</translation>
    </message>
    <message>
        <source>Rows of %1 that are skipped, as they have no label or nothing else: %2. The first is row %3.</source>
        <translation>Zeilen von %1, die übersprungen werden, da sie kein Label oder sonst nichts haben: %2. Die erste ist Zeile %3.</translation>
    </message>
    <message>
        <source>Missing numbers in %1 are filled with the training rows&apos; median: %2.</source>
        <translation>Fehlende Zahlen in %1 werden mit dem Median der Trainingszeilen aufgefüllt: %2.</translation>
    </message>
    <message>
        <source>Missing text in %1 is encoded as all zeros: %2.</source>
        <translation>Fehlender Text in %1 wird als lauter Nullen kodiert: %2.</translation>
    </message>
    <message>
        <source>Text in %1 that is none of the categories is encoded as all zeros: %2.</source>
        <translation>Text in %1, der zu keiner Kategorie gehört, wird als lauter Nullen kodiert: %2.</translation>
    </message>
    <message>
        <source>Dropped, as the weights that the run starts from have no input for them: %1.</source>
        <translation>Weggelassen, da die Startgewichte keine Eingabe dafür haben: %1.</translation>
    </message>
</context>
<context>
    <name>tag_too_long</name>
    <message>
        <source>A tag may have up to %1 characters. Put longer text in the note.</source>
        <translation>Ein Tag darf bis zu %1 Zeichen haben. Schreiben Sie längeren Text in die Notiz.</translation>
    </message>
</context>
<context>
    <name>tensor_devices</name>
    <message>
        <source>There are %1 devices for a tp_size of %2. Name that many different ones, for the first stage or for each.</source>
        <translation>Es gibt %1 Geräte bei tp_size %2. Nennen Sie so viele verschiedene, wie tp_size angibt, für die erste Stufe oder für jede.</translation>
    </message>
    <message>
        <source>No stage runs on these devices. Let each stage&apos;s device be one of its group.</source>
        <translation>Auf diesen Geräten läuft keine Stufe. Das Gerät jeder Stufe muss zu ihrer Gruppe gehören.</translation>
    </message>
</context>
<context>
    <name>text_short</name>
    <message>
        <source>%1 has %2 bytes, too few for one sequence. Lower sequence_length.</source>
        <translation>%1 hat %2 Bytes, zu wenige für eine Sequenz. Senken Sie sequence_length.</translation>
    </message>
</context>
<context>
    <name>timing</name>
    <message>
        <source>Timing the workload</source>
        <translation>Der Workload wird gemessen</translation>
    </message>
    <message>
        <source>Timing the workload under each policy</source>
        <translation>Der Workload wird mit jeder Strategie gemessen</translation>
    </message>
</context>
<context>
    <name>token_range</name>
    <message>
        <source>%1 has the token %2, but the embedding holds 0 to %3. Raise num_embeddings.</source>
        <translation>%1 enthält das Token %2, das Embedding umfasst aber 0 bis %3. Erhöhen Sie num_embeddings.</translation>
    </message>
</context>
<context>
    <name>too_deep</name>
    <message>
        <source>The file is nested more than %1 levels deep. Flatten it.</source>
        <translation>Die Datei ist mehr als %1 Ebenen tief verschachtelt. Verringern Sie die Verschachtelung.</translation>
    </message>
</context>
<context>
    <name>too_few_ranks</name>
    <message>
        <source>The run has %1 ranks, but cluster.min_ranks is %2. Lower it, or add devices.</source>
        <translation>Der Lauf hat %1 Ränge, aber cluster.min_ranks ist %2. Senken Sie den Wert oder fügen Sie Geräte hinzu.</translation>
    </message>
    <message>
        <source>Too few ranks remain to go on.</source>
        <translation>Es sind zu wenige Ränge übrig, um weiterzumachen.</translation>
    </message>
</context>
<context>
    <name>too_large</name>
    <message>
        <source>A run file may have up to 1 MiB. Is this the right file?</source>
        <translation>Eine Laufdatei darf bis zu 1 MiB groß sein. Ist das die richtige Datei?</translation>
    </message>
    <message>
        <source>%1 is over 2 GiB, and a table is held in memory. Save it as npy, which is mapped.</source>
        <translation>%1 ist größer als 2 GiB, und eine Tabelle wird im Speicher gehalten. Speichern Sie sie als npy; das wird per Memory-Mapping gelesen.</translation>
    </message>
    <message>
        <source>%1 gives %2 samples of %3 inputs, which take over 4 GiB. Name columns such as %4 in workload.dataset.drop_columns, or save the inputs as npy.</source>
        <translation>%1 ergibt %2 Samples mit je %3 Eingaben, die über 4 GiB belegen. Nennen Sie Spalten wie %4 in workload.dataset.drop_columns oder speichern Sie die Eingaben als npy.</translation>
    </message>
</context>
<context>
    <name>too_many_hosts</name>
    <message>
        <source>At most %1 hosts can be saved. Forget one first.</source>
        <translation>Es lassen sich höchstens %1 Hosts speichern. Entfernen Sie zuerst einen mit „Vergessen“.</translation>
    </message>
</context>
<context>
    <name>too_many_layers</name>
    <message>
        <source>A model may have %1 layers, repeats included. Use fewer.</source>
        <translation>Ein Modell darf einschließlich Wiederholungen %1 Schichten haben. Verwenden Sie weniger.</translation>
    </message>
</context>
<context>
    <name>too_many_stages</name>
    <message>
        <source>The model has %1 layers, too few for %2 stages. Use fewer stages.</source>
        <translation>Das Modell hat %1 Schichten, zu wenige für %2 Stufen. Verwenden Sie weniger Stufen.</translation>
    </message>
</context>
<context>
    <name>too_many_tags</name>
    <message>
        <source>A run may have up to %1 tags. Remove some.</source>
        <translation>Ein Lauf darf bis zu %1 Tags haben. Entfernen Sie einige.</translation>
    </message>
</context>
<context>
    <name>too_many_values</name>
    <message>
        <source>The file holds more than %1 values once its aliases are expanded. Use fewer.</source>
        <translation>Die Datei enthält nach dem Auflösen ihrer Aliasse mehr als %1 Werte. Verwenden Sie weniger.</translation>
    </message>
</context>
<context>
    <name>torch_differs</name>
    <message>
        <source>It has PyTorch %1, but %2 has %3. Set its python to %4, which matches.</source>
        <translation>Er hat PyTorch %1, %2 hat aber %3. Setzen Sie sein python auf %4, das die passende Version hat.</translation>
    </message>
    <message>
        <source>It has PyTorch %1, but %2 has %3. Set each host&apos;s python to an environment of the same version; &apos;paceline runtime install --host HOST&apos; makes one.</source>
        <translation>Er hat PyTorch %1, %2 hat aber %3. Setzen Sie python jedes Hosts auf eine Umgebung mit derselben Version; &apos;paceline runtime install --host HOST&apos; erstellt eine.</translation>
    </message>
</context>
<context>
    <name>torch_error</name>
    <message>
        <source>PyTorch failed: %1</source>
        <translation>Fehler in PyTorch: %1</translation>
    </message>
</context>
<context>
    <name>torch_found</name>
    <message>
        <source>PyTorch %1 with CUDA %3 and NCCL %4, in %2</source>
        <translation>PyTorch %1 mit CUDA %3 und NCCL %4, in %2</translation>
    </message>
    <message>
        <source>PyTorch %1 without CUDA or NCCL, in %2</source>
        <translation>PyTorch %1 ohne CUDA und NCCL, in %2</translation>
    </message>
</context>
<context>
    <name>training</name>
    <message>
        <source>The script has started</source>
        <translation>Das Skript wurde gestartet</translation>
    </message>
    <message>
        <source>Training from step %1 to %2</source>
        <translation>Training von Schritt %1 bis %2</translation>
    </message>
    <message>
        <source>The script goes on from step %1</source>
        <translation>Das Skript setzt ab Schritt %1 fort</translation>
    </message>
    <message>
        <source>The script has not loaded weights that it was seen to save, so its steps count from %1</source>
        <translation>Das Skript hat keine Gewichte geladen, deren Speichern beobachtet wurde, daher zählen seine Schritte ab %1</translation>
    </message>
    <message>
        <source>Training from step %1 until the data ends</source>
        <translation>Training von Schritt %1 bis zum Ende der Daten</translation>
    </message>
</context>
<context>
    <name>trial_save</name>
    <message>
        <source>A checkpoint has %1, and takes %2 to save</source>
        <translation>Ein Checkpoint hat %1, und das Speichern dauert %2</translation>
    </message>
</context>
<context>
    <name>trying_nccl</name>
    <message>
        <source>Trying NCCL over the private network</source>
        <translation>NCCL wird über das private Netzwerk erprobt</translation>
    </message>
</context>
<context>
    <name>trying_next_host</name>
    <message>
        <source>%1 Trying %2 instead.</source>
        <translation>%1 Stattdessen wird %2 versucht.</translation>
    </message>
</context>
<context>
    <name>two_batch_sizes</name>
    <message>
        <source>Give batch_size or global_batch_size, not both. Remove one, or set it to null.</source>
        <translation>Geben Sie batch_size oder global_batch_size an, nicht beides. Entfernen Sie eines oder setzen Sie es auf den YAML-Wert null.</translation>
    </message>
</context>
<context>
    <name>two_micro_batches</name>
    <message>
        <source>Give num_micro_batches or micro_batch_size, not both. Remove one, or set it to null.</source>
        <translation>Geben Sie num_micro_batches oder micro_batch_size an, nicht beides. Entfernen Sie eines oder setzen Sie es auf den YAML-Wert null.</translation>
    </message>
</context>
<context>
    <name>two_ssh_configs</name>
    <message>
        <source>%1 is reached through %2, but %3 through another SSH configuration, and a run has only one. Include one file in the other, and edit the hosts to use it.</source>
        <translation>%1 wird über %2 erreicht, %3 aber über eine andere SSH-Konfiguration, und ein Lauf hat nur eine. Binden Sie die eine Datei per Include in die andere ein und stellen Sie die Hosts auf diese um.</translation>
    </message>
</context>
<context>
    <name>unconfirmed</name>
    <message>
        <source>Its host could not be reached, so the rank may still be running there.</source>
        <translation>Sein Host war nicht erreichbar, daher läuft der Rang dort womöglich noch.</translation>
    </message>
</context>
<context>
    <name>uneven_split</name>
    <message>
        <source>Layer %1 has %2 %3, which %4 ranks cannot share equally. Change either number.</source>
        <translation>Schicht %1 hat %2 %3, was sich nicht gleichmäßig auf %4 Ränge verteilen lässt. Ändern Sie eine der beiden Zahlen.</translation>
    </message>
</context>
<context>
    <name>unknown_format</name>
    <message>
        <source>%1 names no kind of picture. Give a name that ends in .png, .svg or .pdf.</source>
        <translation>%1 lässt kein Bildformat erkennen. Geben Sie einen Namen an, der auf .png, .svg oder .pdf endet.</translation>
    </message>
    <message>
        <source>%1 names no kind of report. Give a name that ends in .html, .pdf or .md.</source>
        <translation>%1 lässt kein Berichtsformat erkennen. Geben Sie einen Namen an, der auf .html, .pdf oder .md endet.</translation>
    </message>
    <message>
        <source>%1 has no column %2, only: %3. Name the right one in workload.fine_tune.%4.</source>
        <translation>%1 hat keine Spalte %2, sondern nur: %3. Nennen Sie die richtige in workload.fine_tune.%4.</translation>
    </message>
    <message>
        <source>%1 has the columns %2, which fit no format. A record needs messages, conversations, prompt and completion, instruction and output, or text. Rename the columns, or set workload.fine_tune.text_column. A table&apos;s first line must name its columns.</source>
        <translation>%1 hat die Spalten %2, die zu keinem Format passen. Ein Eintrag braucht messages, conversations, prompt und completion, instruction und output oder text. Benennen Sie die Spalten um oder setzen Sie workload.fine_tune.text_column. Die erste Zeile einer Tabelle muss ihre Spalten benennen.</translation>
    </message>
    <message>
        <source>%1 has a text and the column %2, which may be its label. To classify, set workload.fine_tune.label_column to %2. To train on the text alone, set workload.fine_tune.task to causal_lm.</source>
        <translation>%1 hat einen Text und die Spalte %2, die sein Label sein könnte. Zum Klassifizieren setzen Sie workload.fine_tune.label_column auf %2. Um nur auf dem Text zu trainieren, setzen Sie workload.fine_tune.task auf causal_lm.</translation>
    </message>
</context>
<context>
    <name>unknown_key</name>
    <message>
        <source>Unknown key. Allowed here: %1.</source>
        <translation>Unbekannter Schlüssel. Hier erlaubt: %1.</translation>
    </message>
    <message>
        <source>Unknown key. Did you mean %1?</source>
        <translation>Unbekannter Schlüssel. Meinten Sie %1?</translation>
    </message>
</context>
<context>
    <name>unlike_freezing</name>
    <message>
        <source>In step %1, %2 was frozen on this rank but not on another, so its gradient lacks this rank&apos;s samples. Ranks call loss() different numbers of times: decide by paceline.current_step(), and not by counting.</source>
        <translation>In Schritt %1 war %2 auf diesem Rang eingefroren, auf einem anderen aber nicht, daher fehlen seinem Gradienten die Beispiele dieses Rangs. Ränge rufen loss() unterschiedlich oft auf: Entscheiden Sie nach paceline.current_step() und nicht durch Zählen.</translation>
    </message>
</context>
<context>
    <name>unreachable</name>
    <message>
        <source>Cannot connect to %1: %2. Check that ssh reaches it.</source>
        <translation>Keine Verbindung zu %1: %2. Prüfen Sie, ob ssh den Host erreicht.</translation>
    </message>
    <message>
        <source>Cannot connect to %1 (%2, port %3): %4. Check that ssh reaches it.</source>
        <translation>Keine Verbindung zu %1 (%2, Port %3): %4. Prüfen Sie, ob ssh den Host erreicht.</translation>
    </message>
</context>
<context>
    <name>unused_method</name>
    <message>
        <source>The dataset&apos;s collate_fn is not used. To use it, call it from a method collate(samples) of the workload.</source>
        <translation>Die collate_fn des Datensatzes wird nicht verwendet. Um sie zu verwenden, rufen Sie sie aus einer Methode collate(samples) des Workloads auf.</translation>
    </message>
    <message>
        <source>Paceline never calls the workload&apos;s %1(). Name it %2(), or _%1() if it is meant to go unused.</source>
        <translation>Paceline ruft %1() des Workloads nie auf. Nennen Sie die Methode %2(), oder _%1(), wenn sie ungenutzt bleiben soll.</translation>
    </message>
    <message>
        <source>The workload has %1() but no %2(), so a resumed run won&apos;t get its state back. Add that method.</source>
        <translation>Der Workload hat %1(), aber kein %2(), daher bekommt ein fortgesetzter Lauf seinen Zustand nicht zurück. Fügen Sie diese Methode hinzu.</translation>
    </message>
    <message>
        <source>Paceline never calls the workload&apos;s %1(). The manual&apos;s page Python workloads lists what it calls.</source>
        <translation>Paceline ruft %1() des Workloads nie auf. Die Seite „Python workloads“ des Handbuchs nennt, was es aufruft.</translation>
    </message>
    <message>
        <source>Paceline never calls the workload&apos;s %1(), since it doesn&apos;t take the arguments (%2).</source>
        <translation>Paceline ruft %1() des Workloads nie auf, da die Methode die Argumente (%2) nicht annimmt.</translation>
    </message>
</context>
<context>
    <name>variable_lost</name>
    <message>
        <source>The value of %1 was lost when the run&apos;s supervisor ended, since it is never stored. Resume the run from a shell that has it.</source>
        <translation>Der Wert von %1 ging verloren, als der Supervisor des Laufs endete, denn er wird nie gespeichert. Setzen Sie den Lauf aus einer Shell fort, die ihn hat.</translation>
    </message>
</context>
<context>
    <name>variable_unset</name>
    <message>
        <source>workload.runtime.forward_env names %1, which isn&apos;t set here. Export it before you start Paceline, or remove it from the list.</source>
        <translation>workload.runtime.forward_env nennt %1, das hier nicht gesetzt ist. Exportieren Sie es, bevor Sie Paceline starten, oder entfernen Sie es aus der Liste.</translation>
    </message>
    <message>
        <source>The value of %1 in env uses $%2, which isn&apos;t set on this host. Set it in the host&apos;s env, or list it in workload.runtime.forward_env. For a dollar sign, write $$.</source>
        <translation>Der Wert von %1 in env verwendet $%2, das auf diesem Host nicht gesetzt ist. Setzen Sie es im env des Hosts oder tragen Sie es in workload.runtime.forward_env ein. Für ein Dollarzeichen schreiben Sie $$.</translation>
    </message>
</context>
<context>
    <name>variables_only_here</name>
    <message>
        <source>Its ranks won&apos;t have these variables, which are set on this machine: %1. To pass them on, list them in workload.runtime.forward_env.</source>
        <translation>Seinen Rängen werden diese Variablen fehlen, die auf diesem Rechner gesetzt sind: %1. Um sie weiterzugeben, tragen Sie sie in workload.runtime.forward_env ein.</translation>
    </message>
</context>
<context>
    <name>waiter_gone</name>
    <message>
        <source>The process that waits for this run&apos;s turn has gone, but the run keeps its place. Resume it to wait again, or stop it.</source>
        <translation>Der Prozess, der wartet, bis dieser Lauf an der Reihe ist, läuft nicht mehr; der Lauf behält aber seinen Platz. Setzen Sie ihn fort, um weiter zu warten, oder stoppen Sie ihn.</translation>
    </message>
</context>
<context>
    <name>warning</name>
    <message>
        <source>warning</source>
        <translation>Warnung</translation>
    </message>
</context>
<context>
    <name>weights_differ</name>
    <message>
        <source>At step %1, %2 differs between ranks by %3 of its size, which is far more than rounding. Most likely the workload changes it by itself, as with a second optimiser in loss(), or a rule that depends on a rank&apos;s own batch or count of calls. Train it through loss() and optimizer(), make it a buffer, or base the change on paceline.current_step().</source>
        <translation>In Schritt %1 weicht %2 zwischen den Rängen um %3 seiner Größe ab, weit mehr als durch Rundung. Wahrscheinlich ändert der Workload den Parameter selbst, etwa mit einem zweiten Optimierer in loss() oder einer Regel, die vom eigenen Batch oder der Zahl der Aufrufe eines Rangs abhängt. Trainieren Sie ihn über loss() und optimizer(), machen Sie ihn zu einem Buffer, oder richten Sie sich nach paceline.current_step().</translation>
    </message>
</context>
<context>
    <name>weights_differed</name>
    <message>
        <source>This rank&apos;s weights differed from rank 0&apos;s at step %1, by no more than rounding. They are reset whenever the run evaluates or saves.</source>
        <translation>Die Gewichte dieses Rangs wichen in Schritt %1 von denen von Rang 0 ab, aber nur durch Rundung. Sie werden bei jedem Auswerten oder Speichern zurückgesetzt.</translation>
    </message>
</context>
<context>
    <name>weights_rounded</name>
    <message>
        <source>Step %1 is kept only as an artifact, so its weights have been rounded to %2.</source>
        <translation>Schritt %1 ist nur als Artefakt erhalten, daher wurden seine Gewichte auf %2 gerundet.</translation>
    </message>
</context>
<context>
    <name>weights_set_aside</name>
    <message>
        <source>The run goes back to step %1. The weights of these steps stay in attempts/%2, where --checkpoint still finds them: %3.</source>
        <translation>Der Lauf geht zu Schritt %1 zurück. Die Gewichte dieser Schritte bleiben in attempts/%2, wo --checkpoint sie weiterhin findet: %3.</translation>
    </message>
</context>
<context>
    <name>withdrawn</name>
    <message>
        <source>The request was withdrawn.</source>
        <translation>Die Anfrage wurde zurückgezogen.</translation>
    </message>
</context>
<context>
    <name>workload_error</name>
    <message>
        <source>%1 (%2, line %3, in %4). The rank&apos;s log has the traceback.</source>
        <translation>%1 (%2, Zeile %3, in %4). Der Traceback steht im Log des Rangs.</translation>
    </message>
    <message>
        <source>%1. The rank&apos;s log has the traceback.</source>
        <translation>%1. Der Traceback steht im Log des Rangs.</translation>
    </message>
    <message>
        <source>A validation batch was tried before training, and failed. %1</source>
        <translation>Vor dem Training wurde ein Validierungsbatch versucht, und er schlug fehl. %1</translation>
    </message>
    <message>
        <source>The export failed: %1 (%2, line %3, in %4).</source>
        <translation>Der Export ist fehlgeschlagen: %1 (%2, Zeile %3, in %4).</translation>
    </message>
</context>
<context>
    <name>wrong_task</name>
    <message>
        <source>%1 is a %2 model, not a causal language model, so it can&apos;t learn to write. Choose another model, or classify with this one: give each text a label, and set workload.fine_tune.label_column.</source>
        <translation>%1 ist ein Modell vom Typ %2 und kein kausales Sprachmodell, kann also nicht schreiben lernen. Wählen Sie ein anderes Modell oder klassifizieren Sie mit diesem: Geben Sie jedem Text ein Label und setzen Sie workload.fine_tune.label_column.</translation>
    </message>
    <message>
        <source>transformers has no classifier for %1, which is a %2 model. Choose another model.</source>
        <translation>transformers hat keinen Klassifikator für %1, ein Modell vom Typ %2. Wählen Sie ein anderes Modell.</translation>
    </message>
</context>
<context>
    <name>yaml_tag</name>
    <message>
        <source>Tags such as %1 are not supported. Write the value out.</source>
        <translation>Tags wie %1 werden nicht unterstützt. Schreiben Sie den Wert aus.</translation>
    </message>
</context>
</TS>
