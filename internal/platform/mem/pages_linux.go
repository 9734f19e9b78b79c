package mem

import "golang.org/x/sys/unix"

func zeroPages(pages []byte) {
	if unix.Madvise(pages, unix.MADV_DONTNEED) != nil {
		clear(pages) // locked pages stay, but must still read as zero
	}
}

func advise(pages []byte, h hint) {
	advice := [...]int{preferHuge: unix.MADV_HUGEPAGE, avoidHuge: unix.MADV_NOHUGEPAGE, populate: unix.MADV_POPULATE_WRITE}
	_ = unix.Madvise(pages, advice[h]) // kernels before 5.14 decline to populate, and some have no huge pages
}
