/* Puts the code that `judge` runs side by side. Linux maps a program in pieces of 64 KiB or more, so
   the few hundred small functions on that path would otherwise make nearly all of it resident.

   The patterns match mangled names, and only affect the order: a stale one costs memory, nothing
   else. To list what runs, use `valgrind --tool=callgrind` on a build that is not stripped. */

/* The first pattern to match wins, so this keeps large, idle code out of the broad ones below. */
SECTIONS {
  .text.idle : {
    *(.text.*walk_back* .text.*fingerprint* .text.*flt2dec*)
    *(.text.*clap_builder*_error* .text.*did_you_mean* .text.*Usage*write_* .text.*_bin_names*)
    *(.text.*Ranged?64ValueParser* .text.*EnumValueParser* .text.*inline_table*)
    *(.text.*pathsweep_view* .text.*pathsweep*explain*)
    *(.text.*backend5older* .text.*5relax6settle* .text.*5relax8dispatch28* .text.*5rules5check*)
    *(.text.*5fused5sweep28* .text.*vectorize_sse2*)
    *(.text.*5sweep8parallel* .text.*sweep..parallel* .text.*5sweep4fold* .text.*sweep..fold*)
    *(.text.*6passes6closed* .text.*6passes4legs* .text.*5sweep8tabulate* .text.*5sweep11local_costs*)
    *(.text.*9pathsweep5graph* .text.*pathsweep..graph* .text.*5solve9questions* .text.*9pathsweep5batch*)
    *(.text.*11solve_whole* .text.*convert_columns* .text.*convert_singly* .text.*turn_floats*)
    *(.text.*7problem5terms* .text.*8alphabet* .text.*FlattenCompat*8try_fold*)
    *(.text.*4Read*read_buf* .text.*4Read10read_exact* .text.*4Read13read_vectored* .text.*4Read14read_to_string*)
    *(.text.*5front*7restore* .text.*4rows5added* .text.*9put_walls* .text.*3job4hold* .text.*10each_whole*)
    *(.text.*7problem*10input_text* .text.*input..characters* .text.*5input10characters* .text.*rules..chain*)
    *(.text.*files..Beside* .text.*Georeference* .text.*rules..characters* .text.*rules..map* .text.*to_lowercase*)
    *(.text.*words..Place* .text.*EscapeDebug* .text.*decimal_seq* .text.*toml*5error* .text.*toml*..error*)
    *(.text.*RuleArgs* .text.*pathsweep_judge*json* .text.*join_generic_copy*)
    *(.text.*16transitions_from* .text.*5pages7refusal* .text.*3Job5graph* .text.*12valid_answer*)
    *(.text.*5front*4save17* .text.*5front*5paste* .text.*12find_witness* .text.*5front*8push_row*)
    *(.text.*8Iterator8try_fold* .text.*5rfold* .text.*bufreader..BufReader*)
    *(.text.*keys..given..Given*Display* .text.*stylize_arg_suffix* .text.*get_arg_conflicts_with*)
  }

  /* Also read only in a panic. The index must lie on one side of all the code. */
  .eh_frame_hdr : { *(.eh_frame_hdr) }
  .eh_frame : { KEEP(*(.eh_frame)) }
}
INSERT AFTER .text;

SECTIONS {
  .init : { KEEP(*(SORT_NONE(.init))) }
  .fini : { KEEP(*(SORT_NONE(.fini))) }
  .plt : { *(.plt) }
  .text.hot : {
    /* The kernels for AVX-512 and for AVX2 lie at opposite ends, as only one of the two runs. */
    *(.text.*vectorize_avx512*)

    /* Start-up, and the standard library's small parts. */
    *(.text .text.main .text.*pathsweep4main* .text.*__rust_* .text.*std_detect* .text.*xgetbv*)
    *(.text.*stack_overflow* .text.*3std*4once* .text.*once_lock* .text.*3sys*4args* .text.*3std*3env*)
    *(.text.*3std*2io*5stdio* .text.*std*io*buffered* .text.*3std*4path*)
    *(.text.*3std*2fs*4File* .text.*OpenOptions* .text.*std..fs..File*)
    *(.text.*raw_vec* .text.*drop_slow* .text.*alloc*6string* .text.*alloc..string* .text.*5alloc3str*)
    *(.text.*5alloc3fmt* .text.*4core3fmt5write* .text.*Formatter*pad* .text.*3fmt3num*)
    *(.text.*4core3str* .text.*core..str..pattern* .text.*4core5slice6memchr* .text.*4core3num*)
    *(.text.*type_id* .text.*4core5error* .text.*4core6option* .text.*core..convert* .text.trunc)
    *(.text.*RF$T*Display* .text.*FnOnce9call_once17* .text.*from_iter*)
    *(.text.*GenericShunt* .text.*adapters..map..* .text.*4core4iter6traits*)
    *(.text.*btree*insert_entry* .text.*btree*split* .text.*btree*dying_next* .text.*BTreeMap*Drop*)
    *(.text.*btree*Handle* .text.*btree6search* .text.*BTreeMap*entry* .text.*5alloc3vec* .text.*5alloc5boxed*)
    *(.text.*5alloc6borrow* .text.*alloc..sync* .text.*alloc..vec..Vec*Clone* .text.*spec_extend* .text.*into_iter*Drop*)
    *(.text.*drop_in_place*Vec*OsString* .text.*serde_spanned* .text.*slice_contains* .text.*8call_mut*)
    *(.text.*flatten..Flatten* .text.*4core3fmtRe*Display*)

    /* The command line and the problem file. */
    *(.text.*clap_builder*parser* .text.*clap_builder*builder*arg* .text.*clap_builder*7command*)
    *(.text.*clap_builder*usage* .text.*clap_builder*util* .text.*clap_builder*keymap*)
    *(.text.*drop_in_place*clap_builder* .text.*clap_builder7builder3ext* .text.*os_str* .text.*clap_lex* .text.*toml*)
    *(.text.*pathsweep_cli*Cli* .text.*pathsweep_cli*Command* .text.*pathsweep_cli*judge*)
    *(.text.*pathsweep_cli*output* .text.*options5named* .text.*options5stdin* .text.*open_bytes*)
    *(.text.*options7name_of* .text.*pathsweep_judge*catalogue*)
    *(.text.*pathsweep_judge*input* .text.*pathsweep_judge*problem*)

    /* Reading and planning. */
    *(.text.*pathsweep_io*tokens* .text.*pathsweep_io*window* .text.*4scan7Scanner* .text.*has_met_blocked*)
    *(.text.*detect_x86_level* .text.*9pathsweep5rules* .text.*pathsweep..rules*)
    *(.text.*7runtime6budget* .text.*7runtime5pages* .text.*8Reporter4call* .text.*Reporter*Poll*)
    *(.text.*5Spill3put* .text.*4view4Grid3new*)
    *(.text.*9pathsweep7problem* .text.*drop_in_place*pathsweep..problem*)
    *(.text.*5solve4plan* .text.*5solve3job* .text.*6Solver3new*)

    /* The sweep. Only one instance of each part runs, but its name does not say which. */
    *(.text.*9pathsweep5sweep* .text.*pathsweep..sweep*)
    *(.text.*6kernel6Kernel* .text.*6kernel8dispatch* .text.*6kernel5relax* .text.*6kernel4rows*)
    *(.text.*6kernel5front* .text.*6kernel4ring* .text.*6kernel9endpoints* .text.*10line_bytes*)
    *(.text.*4simd7backend*)
    *(.text.*vectorize*)
  }

  /* Read only in a panic. Placed here, it ends the mapping that holds the code above, which caps
     what one page fault can bring in: some kernels map a whole folio of the page cache at once. */
  .gcc_except_table : { *(.gcc_except_table .gcc_except_table.*) }
}
INSERT BEFORE .text;
