export CGO_ENABLED := 0
# As the archives are built, so that all builds share one cache.
export GOFLAGS += -trimpath

# Runs the command that follows on JDK 17, which is installed first if need be.
WITH_JDK = JAVA_HOME=$$(scripts/need jdk) && export JAVA_HOME &&

.PHONY: build demo test test-jdks test-windows test-apps cover lint bench dist dist-tour clean

build:
	go build ./cmd/tenure

demo: build
	$(WITH_JDK) ./tenure explain -Xms20m -Xmx20m -Xmn10m -Xlog:gc,gc+heap::uptime examples/Demo.java

# The tests of the page and of the Maven recipe skip themselves without these tools.
# -count 1: the command's tests build the binary themselves, so Go's test cache misses changes to its source.
test:
	scripts/need apps
	scripts/need browsers && scripts/need maven
	$(WITH_JDK) HEAP_LIBRARY=$$(scripts/need heap-library) && export HEAP_LIBRARY && go test -count 1 -timeout 18m ./...
	$(WITH_JDK) CGO_ENABLED=1 go test -race -run 'EightAtOnce|ShareAHeap' . ./heap
	goreleaser=$$(scripts/need goreleaser) && qemu=$$(scripts/need qemu) && \
		$(WITH_JDK) go test -count 1 ./internal/ship -goreleaser "$$goreleaser" -qemu "$$qemu"

# What differs most between JDKs, on the later ones and on that for Windows.
LATER_CASES = Dates|FileSystem|Handles|Modules|PlatformBeans|Processes|Reflection|SharedArenas|Sockets|ThreadTimes|VirtualPinning|Walker
test-jdks: test-windows
	scripts/need apps
	for jdk in jdk21 jdk25; do \
		JAVA_HOME=$$(scripts/need $$jdk) && export JAVA_HOME && \
		go test -count 1 -run 'Cancel|Pool' . && \
		go test -count 1 ./internal/jvm/natives/... ./internal/jvm/jni ./internal/jvm/library ./internal/jvm/intrinsic && \
		go test -count 1 ./cmd/tenure -run 'TestCases/plain/lang/^($(LATER_CASES))$$|TestCases/(plain|compiled)/interop' && \
		go test -count 1 ./cmd/tenure -run 'TestVirtualThreads|TestTourOfLaterJDKs' && \
		go test -count 1 ./cmd/tenure -run 'TestAgents/plain|TestDumpsNameTheSameHolders/explain/Redeploy|TestDumpSizes|TestGCLogs/hotspot' || exit; \
	done

# What differs most on Windows, under Wine.
WINDOWS_TEST = GOOS=windows go test -count 1 -tags wine -ldflags -checklinkname=0 -exec "$(CURDIR)/scripts/wine"
test-windows:
	scripts/need wine && scripts/need jdk-windows
	GOOS=windows go build -o .cache/tenure.exe ./cmd/tenure
	TENURE_EXE="Z:$(CURDIR)/.cache/tenure.exe" $(WINDOWS_TEST) ./internal/ship ./internal/platform/... ./internal/jvm/library ./internal/jvm/natives ./internal/jvm/natives/windows/... -skip OnArm64
	$(WINDOWS_TEST) . -run 'Cancel$$|CloseEnds|EightAtOnce|InFS|OutputIsWritten'

# Released libraries and frameworks, from Maven Central.
test-apps:
	scripts/need artifacts
	$(WITH_JDK) go test -count 1 -timeout 30m ./cmd/tenure -run Projects -projects
	$(WITH_JDK) go test -count 1 ./examples/scripts -projects
	JAVA_HOME=$$(scripts/need jdk25) && export JAVA_HOME && go test -count 1 ./cmd/tenure -run ProjectsSpringBoot/virtual=true -projects

# The share of each package's statements that the tests run, themselves or through the built command.
COVER = $(CURDIR)/.cache/cover
cover:
	scripts/need apps
	rm -rf "$(COVER)" && mkdir -p "$(COVER)"
	$(WITH_JDK) COMMAND_COVERAGE="$(COVER)" go test -count 1 -timeout 30m -coverpkg ./... ./... -args -test.gocoverdir="$(COVER)" >"$(COVER)/log" || \
		{ cat "$(COVER)/log"; exit 1; }
	go tool covdata percent -i "$(COVER)"
	go tool covdata textfmt -i "$(COVER)" -o "$(COVER)/profile"
	go tool cover -func "$(COVER)/profile" | tail -n 1
	@echo 'Line by line: go tool cover -html .cache/cover/profile'

# The linter's cache holds paths, so one that is shared with another checkout gives that one's findings.
lint: export GOLANGCI_LINT_CACHE = $(CURDIR)/.cache/lint
lint:
	linter=$$(scripts/need golangci-lint) && "$$linter" run
	shellcheck=$$(scripts/need shellcheck) && "$$shellcheck" .ci/run scripts/*
	go vet ./...
	go vet -tags static ./cmd/tenure ./internal/launch
	GOARCH=arm64 go vet ./internal/platform/cabi
	GOOS=windows GOARCH=amd64 go vet ./...
	GOOS=darwin GOARCH=arm64 go vet ./...
	linter=$$(scripts/need golangci-lint) && GOOS=windows "$$linter" run ./internal/platform/... ./internal/jvm/natives/windows/... ./internal/ship
	scripts/need eslint && npm --prefix internal/explain/page run --silent lint

# For more collectors or one group: make bench BENCH='-against Serial,Parallel,G1 -only heap'
# For the tables of docs/collectors.md: make bench BENCH='-only collectors'
bench: build
	$(WITH_JDK) go run ./internal/suite/bench $(BENCH)

dist:
	goreleaser=$$(scripts/need goreleaser) && "$$goreleaser" release --snapshot --clean
	$(MAKE) dist-tour
	cd dist && sha256sum tenure_tour.tar.gz >>checksums.txt

# The tour's pages and examples, to hand out or host.
dist-tour: build
	rm -rf dist/tenure-tour
	$(WITH_JDK) ./tenure tour --out dist/tenure-tour
	tar -czf dist/tenure_tour.tar.gz -C dist --owner 0 --group 0 --exclude '*.so' tenure-tour

clean:
	rm -rf tenure bin dist .cache internal/explain/page/node_modules
