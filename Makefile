# Each target makes the environment that it needs, in .venv.
# CORPORA=DIR names a local copy of the public corpora, in place of a download.
PYTHON ?= python3
VENV ?= .venv
BIN = $(abspath $(VENV))/bin
PUBLIC = corpora/public
EWT = $(PUBLIC)/ud-english-ewt/en_ewt-ud-train.conllu
DAILY = $(PUBLIC)/peoples-daily-1998/199801.txt
ZH_LISTS = --lexicon $(PUBLIC)/word-lists/jieba.txt --lexicon $(PUBLIC)/word-lists/cutword.txt
# corpora/README.md says where `make teach` gets its texts.
TAUGHT ?= corpora/taught
NLTK_DATA ?= $(HOME)/nltk_data
PYTHON_MANUAL ?= /usr/share/doc/python3.11/html/_sources
export CORPORA

.PHONY: demo test test-install test-scale test-lowest lint corpora models teach english tune bench bench-training bench-accuracy

demo: $(VENV)/installed
	@folder=$$(mktemp -d) && trap 'rm -r "$$folder"' EXIT && cp -R corpora/*.txt "$$folder" && cd "$$folder" && \
	export PATH="$(BIN):$$PATH" && for command in \
		'echo "The bear is on the move." | hmmtag tag' \
		'echo 我爱北京天安门 | hmmtag segment' \
		'echo 我爱北京天安门 | hmmtag segment | hmmtag tag' \
		'hmmtag explain -m weather "walk shop clean"' \
		'hmmtag train tagged.txt' \
		'echo "We can watch the young horses." | hmmtag tag' \
		'hmmtag train bmes.txt' \
		'echo 小狗在图书馆里睡觉。 | hmmtag segment'; \
	do printf '\n$$ %s\n' "$$command" && sh -c "$$command" || exit 1; done

test: $(VENV)/installed-test
	"$(BIN)/python" -m pytest

test-install: $(VENV)/installed-test
	"$(BIN)/python" -m pytest -m install

# Needs GNU parallel and Java 17.
test-scale: $(VENV)/installed-test $(VENV)/installed-scale
	"$(BIN)/python" -m pytest -m scale

# The tests again, on the lowest versions that pyproject.toml allows.
test-lowest:
	PIP_CONSTRAINT="$(CURDIR)/.ci/lowest.txt" $(MAKE) test VENV=$(VENV)/lowest

lint: $(VENV)/installed-lint
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"

corpora:
	$(PYTHON) corpora/fetch.py $(if $(CORPORA),"$(CORPORA)")

train = "$(BIN)/hmmtag" train $(2) --metadata models/metadata/$(1).yaml -o models/$(1).yaml

models: $(VENV)/installed corpora
	"$(BIN)/python" corpora/simplified.py $(PUBLIC)/unihan/Unihan_Variants.txt $(PUBLIC)/word-lists/cedict.txt.gz > hmmtag/text/simplified.txt
	"$(BIN)/python" corpora/cedict.py $(PUBLIC)/word-lists/cedict.txt.gz > $(PUBLIC)/cedict.txt
	$(call train,zh-seg,$(DAILY) --task segment $(ZH_LISTS) --lexicon $(PUBLIC)/cedict.txt)
	$(call train,zh-pos,$(DAILY) --lexicon $(PUBLIC)/word-lists/cutword.txt)

# PyTorch and transformers go in an environment of their own.
teach: corpora
	$(MAKE) $(VENV)/teach/installed-teach VENV=$(VENV)/teach
	$(VENV)/teach/bin/python corpora/teach.py "$(TAUGHT)" $(PUBLIC) "$(NLTK_DATA)/corpora" "$(PYTHON_MANUAL)"

# The arguments are the model's name, EWT's column of tags, and the taught text's.
define taught_model
"$(BIN)/hmmtag" train $(EWT) --column $(2) --metadata models/metadata/$(1).yaml -o "$(TAUGHT)/treebank.yaml"
"$(BIN)/hmmtag" train "$(TAUGHT)/labelled" --column $(3) -o "$(TAUGHT)/taught.yaml"
"$(BIN)/python" corpora/combine.py "$(TAUGHT)/treebank.yaml" "$(TAUGHT)/taught.yaml" models/$(1).yaml
endef

# After `make teach`.
english: $(VENV)/installed corpora
	$(call taught_model,en-penn,xpos,3)
	$(call taught_model,en-upos,upos,2)

# TUNE="tagger --only weight" narrows the search.
tune: $(VENV)/installed corpora
	"$(BIN)/python" -m tests.benchmarks.tuning $(TUNE)

bench: $(VENV)/installed-bench corpora
	"$(BIN)/python" -m tests.benchmarks headline textbook memory wide documents-costs

bench-training: $(VENV)/installed-bench corpora
	"$(BIN)/python" -m tests.benchmarks training

bench-accuracy: $(VENV)/installed-bench corpora
	"$(BIN)/python" -m tests.benchmarks accuracy documents temperatures chinese search dictionaries discovery chinese-costs

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/installed-%: $(VENV)/installed
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	@touch $@
