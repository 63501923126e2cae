// Module d_trigonometric_flipflop8, written by f3hw: "d-trigonometric flipflop, 8 bits"
//
// q takes its next state at each clock while en is high. rst is synchronous, and makes q 0.
// Latency: 1 clocks. Interval between samples: 1.
//
// Inputs
//   d[7:0]  "d": unsigned, 0.0 + 0.00392156862745098 * code, 0 to 1
//
// Outputs
//   q[7:0]  "q": unsigned, 0.0 + 0.00392156862745098 * code, 0 to 1

/* verilator lint_save */
/* verilator lint_off WIDTHEXPAND */
/* verilator lint_off WIDTHTRUNC */
/* verilator lint_off UNUSEDSIGNAL */
/* verilator lint_off PROCASSINIT */
/* verilator lint_off UNOPTFLAT */
module d_trigonometric_flipflop8(rst, d, en, q, clk);
  input rst;
  wire rst;
  input [7:0] d;
  wire [7:0] d;
  input en;
  wire en;
  output [7:0] q;
  reg [7:0] q = 8'h00;
  input clk;
  wire clk;
  wire [7:0] _000_;
  wire [11:0] _001_;
  wire [18:0] _002_;
  wire [7:0] _003_;
  wire [18:0] _004_;
  wire [18:0] _005_;
  wire [18:0] _006_;
  wire [35:0] _007_;
  wire [18:0] _008_;
  wire [35:0] _009_;
  wire [18:0] _010_;
  wire [35:0] _011_;
  wire [18:0] _012_;
  wire [35:0] _013_;
  wire [18:0] _014_;
  wire [35:0] _015_;
  wire [1:0] _016_;
  wire [18:0] _017_;
  wire _018_;
  wire _019_;
  wire _020_;
  wire _021_;
  wire _022_;
  wire _023_;
  wire _024_;
  wire _025_;
  wire _026_;
  wire _027_;
  wire _028_;
  wire _029_;
  wire _030_;
  wire _031_;
  wire _032_;
  wire _033_;
  wire _034_;
  wire [17:0] _035_;
  wire [2:0] _036_;
  wire [2:0] _037_;
  (* keep = 32'd1 *)
  wire [7:0] _add101;
  (* keep = 32'd1 *)
  wire [6:0] _add103;
  wire [5:0] _add110;
  (* keep = 32'd1 *)
  wire [8:0] _add114;
  (* keep = 32'd1 *)
  wire [7:0] _add116;
  wire [6:0] _add123;
  (* keep = 32'd1 *)
  wire [9:0] _add127;
  (* keep = 32'd1 *)
  wire [8:0] _add129;
  wire [7:0] _add136;
  (* keep = 32'd1 *)
  wire [10:0] _add139;
  (* keep = 32'd1 *)
  wire [9:0] _add141;
  wire [8:0] _add146;
  wire [10:0] _add153;
  (* keep = 32'd1 *)
  wire [2:0] _add49;
  (* keep = 32'd1 *)
  wire [2:0] _add51;
  wire [1:0] _add58;
  (* keep = 32'd1 *)
  wire [4:0] _add62;
  (* keep = 32'd1 *)
  wire [3:0] _add64;
  wire [2:0] _add71;
  (* keep = 32'd1 *)
  wire [5:0] _add75;
  (* keep = 32'd1 *)
  wire [4:0] _add77;
  wire [3:0] _add84;
  (* keep = 32'd1 *)
  wire [6:0] _add88;
  (* keep = 32'd1 *)
  wire [5:0] _add90;
  wire [4:0] _add97;
  wire _less43;
  wire [15:0] _lookup13;
  wire [10:0] _lookup148;
  wire [6:0] _lookup149;
  wire [15:0] _lookup6;
  wire _min34;
  wire [16:0] _min38;
  wire [11:0] _multiply151;
  wire [34:0] _multiply18;
  wire [34:0] _multiply21;
  wire [34:0] _multiply24;
  wire [34:0] _multiply27;
  wire [34:0] _multiply30;
  wire signed [8:0] _select106;
  wire signed [9:0] _select119;
  wire [6:0] _select12;
  wire signed [10:0] _select132;
  wire [17:0] _select15;
  wire [7:0] _select156;
  wire [17:0] _select36;
  wire _select44;
  wire [6:0] _select5;
  wire signed [3:0] _select54;
  wire signed [5:0] _select67;
  wire signed [6:0] _select80;
  wire [17:0] _select9;
  wire signed [7:0] _select93;
  wire signed [8:0] _subtract104;
  (* keep = 32'd1 *)
  wire _subtract109;
  wire [7:0] _subtract11;
  wire signed [9:0] _subtract117;
  (* keep = 32'd1 *)
  wire _subtract122;
  wire signed [10:0] _subtract130;
  (* keep = 32'd1 *)
  wire _subtract135;
  wire [17:0] _subtract14;
  wire signed [11:0] _subtract142;
  (* keep = 32'd1 *)
  wire _subtract145;
  wire [7:0] _subtract155;
  (* keep = 32'd1 *)
  wire [17:0] _subtract16;
  wire [17:0] _subtract17;
  wire [17:0] _subtract20;
  wire [17:0] _subtract23;
  wire [17:0] _subtract26;
  wire [17:0] _subtract29;
  wire [17:0] _subtract35;
  wire [7:0] _subtract4;
  wire signed [1:0] _subtract42;
  wire _subtract45;
  wire signed [3:0] _subtract52;
  (* keep = 32'd1 *)
  wire _subtract57;
  wire signed [5:0] _subtract65;
  (* keep = 32'd1 *)
  wire _subtract70;
  wire signed [6:0] _subtract78;
  wire [17:0] _subtract8;
  (* keep = 32'd1 *)
  wire _subtract83;
  wire signed [7:0] _subtract91;
  (* keep = 32'd1 *)
  wire _subtract96;
  always @(posedge clk)
    if (rst) q <= 8'h00;
    else if (en) q <= _select156;
  assign { _000_[7], _select5 } = d[7] ? _subtract4 : { 1'h0, d[6:0] };
  assign _lookup6[0] = 127'h5f4b961cc81452ecc433dc1954fd3c4a >> _select5;
  assign _lookup6[1] = 126'h34fe15be9050a82b46969d0fa0183340 >> _select5;
  assign _lookup6[2] = 128'hf28450e6865e22386d8e49fa17a5e1ae >> _select5;
  assign _lookup6[3] = 128'ha4fd6d160943afab45e7a2ca6b5ad928 >> _select5;
  assign _lookup6[4] = 126'h38fcd60cfa4b8edcfe43bb8291db8ff4 >> _select5;
  assign _lookup6[5] = 128'h95a967fdac46ce50282b93ada09905e8 >> _select5;
  assign _lookup6[6] = 128'hd93187fc6514f1cab019239ac04dfcb0 >> _select5;
  assign _lookup6[7] = 125'h1e3e07fc1ccdaa933ff896d3003b56c0 >> _select5;
  assign _lookup6[8] = 127'h4a9552a95696cce3c0078e4955526700 >> _select5;
  assign _lookup6[9] = 128'hc673319b324da5a955552b6d999c7800 >> _select5;
  assign _lookup6[10] = 128'h94a5a52da496c9326666338e1e1f8000 >> _select5;
  assign _lookup6[11] = 128'he739c631c718f1c38787c3f01fe00000 >> _select5;
  assign _lookup6[12] = 128'hf83e07c1f81f01fc07f803ffe0000000 >> _select5;
  assign _lookup6[13] = 128'hffc007fe001ffe0007fffc0000000000 >> _select5;
  assign _lookup6[14] = 128'hfffff800001ffffff800000000000000 >> _select5;
  assign _lookup6[15] = 128'hffffffffffe000000000000000000000 >> _select5;
  assign { _002_[18], _subtract8 } = 18'h20000 - _lookup6;
  assign _select9 = d[7] ? _subtract8 : { 2'h0, _lookup6 };
  assign { _003_[7], _select12 } = q[7] ? _subtract11 : { 1'h0, q[6:0] };
  assign _lookup13[0] = 127'h5f4b961cc81452ecc433dc1954fd3c4a >> _select12;
  assign _lookup13[1] = 126'h34fe15be9050a82b46969d0fa0183340 >> _select12;
  assign _lookup13[2] = 128'hf28450e6865e22386d8e49fa17a5e1ae >> _select12;
  assign _lookup13[3] = 128'ha4fd6d160943afab45e7a2ca6b5ad928 >> _select12;
  assign _lookup13[4] = 126'h38fcd60cfa4b8edcfe43bb8291db8ff4 >> _select12;
  assign _lookup13[5] = 128'h95a967fdac46ce50282b93ada09905e8 >> _select12;
  assign _lookup13[6] = 128'hd93187fc6514f1cab019239ac04dfcb0 >> _select12;
  assign _lookup13[7] = 125'h1e3e07fc1ccdaa933ff896d3003b56c0 >> _select12;
  assign _lookup13[8] = 127'h4a9552a95696cce3c0078e4955526700 >> _select12;
  assign _lookup13[9] = 128'hc673319b324da5a955552b6d999c7800 >> _select12;
  assign _lookup13[10] = 128'h94a5a52da496c9326666338e1e1f8000 >> _select12;
  assign _lookup13[11] = 128'he739c631c718f1c38787c3f01fe00000 >> _select12;
  assign _lookup13[12] = 128'hf83e07c1f81f01fc07f803ffe0000000 >> _select12;
  assign _lookup13[13] = 128'hffc007fe001ffe0007fffc0000000000 >> _select12;
  assign _lookup13[14] = 128'hfffff800001ffffff800000000000000 >> _select12;
  assign _lookup13[15] = 128'hffffffffffe000000000000000000000 >> _select12;
  assign { _004_[18], _subtract14 } = 18'h20000 - _lookup13;
  assign _select15 = q[7] ? _subtract14 : { 2'h0, _lookup13 };
  assign { _005_[18], _subtract16 } = 18'h20000 - _select15;
  assign { _006_[18], _subtract17 } = 18'h20000 - _select9;
  assign { _007_[35], _multiply18 } = _subtract17 * _subtract17;
  assign { _008_[18], _subtract20 } = 18'h20000 - _multiply18[34:17];
  assign { _009_[35], _multiply21 } = _subtract16 * _subtract17;
  assign { _010_[18], _subtract23 } = 18'h20000 - _multiply21[34:17];
  assign { _011_[35], _multiply24 } = _subtract20 * _subtract23;
  assign { _012_[18], _subtract26 } = 18'h20000 - _subtract16;
  assign { _013_[35], _multiply27 } = _subtract17 * _subtract26;
  assign { _014_[18], _subtract29 } = 18'h20000 - _multiply27[34:17];
  assign { _015_[35], _multiply30 } = _multiply24[34:17] * _subtract29;
  assign { _016_[1], _min34 } = _multiply30[34] ? 2'h1 : { 1'h0, _multiply30[33] };
  assign { _017_[18], _subtract35 } = 18'h20000 - _multiply30[34:17];
  assign _select36 = _min34 ? _subtract35 : _multiply30[34:17];
  assign _018_ = _select36[1] | _select36[0];
  assign _019_ = _select36[2] | _018_;
  assign _020_ = _select36[3] | _019_;
  assign _021_ = _select36[4] | _020_;
  assign _022_ = _select36[5] | _021_;
  assign _023_ = _select36[6] | _022_;
  assign _024_ = _select36[7] | _023_;
  assign _025_ = _select36[8] | _024_;
  assign _026_ = _select36[9] | _025_;
  assign _027_ = _select36[10] | _026_;
  assign _028_ = _select36[11] | _027_;
  assign _029_ = _select36[12] | _028_;
  assign _030_ = _select36[13] | _029_;
  assign _031_ = _select36[14] | _030_;
  assign _032_ = _select36[15] | _031_;
  assign _033_ = _select36[16] & _032_;
  assign _034_ = _select36[17] | _033_;
  assign { _035_[17], _min38 } = _034_ ? 18'h10000 : _select36;
  assign { _036_[2], _less43, _subtract42[0] } = _min38[16:15] - 1'h1;
  assign { _037_[2:1], _select44 } = _less43 ? { 1'h0, _min38[16:15] } : { 2'h0, _subtract42[0] };
  assign _add49 = { _select44, 2'h0 } | { 1'h0, _min38[14:13] };
  assign _subtract52 = _add49 - { _subtract45, 2'h1 };
  assign _select54 = _subtract52[3] ? { 1'h0, _add49 } : { 1'h0, _subtract52[2:0] };
  assign _add58 = { _subtract45, 1'h0 } | { 1'h0, _subtract57 };
  assign _add62 = { _select54[2:0], 2'h0 } | { 3'h0, _min38[12:11] };
  assign _subtract65 = _add62 - { _add58, 2'h1 };
  assign _select67 = _subtract65[5] ? { 1'h0, _add62 } : { 1'h0, _subtract65[4:0] };
  assign _add71 = { _add58, 1'h0 } | { 2'h0, _subtract70 };
  assign _add75 = { _select67[3:0], 2'h0 } | { 4'h0, _min38[10:9] };
  assign _subtract78 = _add75 - { _add71, 2'h1 };
  assign _select80 = _subtract78[6] ? { 1'h0, _add75 } : { 1'h0, _subtract78[5:0] };
  assign _add84 = { _add71, 1'h0 } | { 3'h0, _subtract83 };
  assign _add88 = { _select80[4:0], 2'h0 } | { 5'h00, _min38[8:7] };
  assign _subtract91 = _add88 - { _add84, 2'h1 };
  assign _select93 = _subtract91[7] ? { 1'h0, _add88 } : { 1'h0, _subtract91[6:0] };
  assign _add97 = { _add84, 1'h0 } | { 4'h0, _subtract96 };
  assign _add101 = { _select93[5:0], 2'h0 } | { 6'h00, _min38[6:5] };
  assign _subtract104 = _add101 - { _add97, 2'h1 };
  assign _select106 = _subtract104[8] ? { 1'h0, _add101 } : { 1'h0, _subtract104[7:0] };
  assign _add110 = { _add97, 1'h0 } | { 5'h00, _subtract109 };
  assign _add114 = { _select106[6:0], 2'h0 } | { 7'h00, _min38[4:3] };
  assign _subtract117 = _add114 - { _add110, 2'h1 };
  assign _select119 = _subtract117[9] ? { 1'h0, _add114 } : { 1'h0, _subtract117[8:0] };
  assign _add123 = { _add110, 1'h0 } | { 6'h00, _subtract122 };
  assign _add127 = { _select119[7:0], 2'h0 } | { 8'h00, _min38[2:1] };
  assign _subtract130 = _add127 - { _add123, 2'h1 };
  assign _select132 = _subtract130[10] ? { 1'h0, _add127 } : { 1'h0, _subtract130[9:0] };
  assign _add136 = { _add123, 1'h0 } | { 7'h00, _subtract135 };
  assign _add139 = { _select132[8:0], 2'h0 } | { 9'h000, _min38[0], 1'h0 };
  assign _subtract142 = _add139 - { _add136, 2'h1 };
  assign _add146 = { _add136, 1'h0 } | { 8'h00, _subtract145 };
  assign _lookup148[0] = 16'hf391 >> _add146[8:5];
  assign _lookup148[1] = 12'hc2a >> _add146[8:5];
  assign _lookup148[2] = 12'hb13 >> _add146[8:5];
  assign _lookup148[3] = 12'hb5c >> _add146[8:5];
  assign _lookup148[4] = 16'hfcca >> _add146[8:5];
  assign _lookup148[5] = 11'h56c >> _add146[8:5];
  assign _lookup148[6] = 16'hfcda >> _add146[8:5];
  assign _lookup148[7] = 12'h96c >> _add146[8:5];
  assign _lookup148[8] = 12'he70 >> _add146[8:5];
  assign _lookup148[9] = 12'hf80 >> _add146[8:5];
  assign _lookup148[10] = 16'hf000 >> _add146[8:5];
  assign _lookup149[0] = 12'ha59 >> _add146[8:5];
  assign _lookup149[1] = 6'h2e >> _add146[8:5];
  assign _lookup149[2] = 12'heb0 >> _add146[8:5];
  assign _lookup149[3] = 11'h4c0 >> _add146[8:5];
  assign _lookup149[4] = 12'h8ff >> _add146[8:5];
  assign _lookup149[5] = 12'hf00 >> _add146[8:5];
  assign _lookup149[6] = 12'hfff >> _add146[8:5];
  assign _multiply151 = _lookup149 * _add146[4:0];
  assign { _001_[11], _add153 } = _lookup148 + _multiply151[11:5];
  assign _select156 = _min34 ? _subtract155 : _add153[10:3];
  assign _subtract57 = ~ _subtract52[3];
  assign _subtract70 = ~ _subtract65[5];
  assign _subtract83 = ~ _subtract78[6];
  assign _subtract96 = ~ _subtract91[7];
  assign _subtract109 = ~ _subtract104[8];
  assign _subtract122 = ~ _subtract117[9];
  assign _subtract135 = ~ _subtract130[10];
  assign _subtract145 = ~ _subtract142[11];
  assign _subtract45 = ~ _less43;
  assign _subtract155 = ~ _add153[10:3];
  assign _subtract4 = ~ d;
  assign _subtract11 = ~ q;
  assign _000_[6:0] = _select5;
  assign _add77 = { _add71, 2'h1 };
  assign _add129 = { _add123, 2'h1 };
  assign _add116 = { _add110, 2'h1 };
  assign _002_[17:0] = _subtract8;
  assign _003_[6:0] = _select12;
  assign _add64 = { _add58, 2'h1 };
  assign _add141 = { _add136, 2'h1 };
  assign _add51 = { _subtract45, 2'h1 };
  assign _004_[17:0] = _subtract14;
  assign _005_[17:0] = _subtract16;
  assign _006_[17:0] = _subtract17;
  assign _007_[34:0] = _multiply18;
  assign _008_[17:0] = _subtract20;
  assign _009_[34:0] = _multiply21;
  assign _010_[17:0] = _subtract23;
  assign _011_[34:0] = _multiply24;
  assign _012_[17:0] = _subtract26;
  assign _013_[34:0] = _multiply27;
  assign _014_[17:0] = _subtract29;
  assign _015_[34:0] = _multiply30;
  assign _016_[0] = _min34;
  assign _017_[17:0] = _subtract35;
  assign _035_[16:0] = _min38;
  assign _036_[1:0] = { _less43, _subtract42[0] };
  assign _037_[0] = _select44;
  assign _subtract42[1] = _less43;
  assign _add90 = { _add84, 2'h1 };
  assign _001_[10:0] = _add153;
  assign _add103 = { _add97, 2'h1 };
endmodule
/* verilator lint_restore */
