package installed

// Advice says how to get a JDK. One for macOS would be of no use.
const Advice = "Tenure uses a JDK only on Linux and Windows. On macOS, run it in Lima: brew install lima && limactl start && lima"
