"""One small pair for each kind of flaw or phrasing: the sound twin passes, and the flawed one draws the named rule."""

import pytest
from work.reviewing import assert_only_the_sound_twin_passes, review_case

TOLD_APART = {
    "an excluded material with the stem of a computed state": (
        "A wall 3.0 m high is poured at 1.5 m/h with «vibrated|self-compacting» concrete of unit weight 25 kN/m³."
        " What is the pressure on the form?",
        [
            "For ordinary vibrated concrete the pressure in kPa is the lesser of the full head and"
            " 30 + 14R, with R the rate of rise in m/h. The second expression shall not be used for"
            " self-compacting concrete, which takes the full head."
        ],
        "Full head: 25 × 3.0 = 75 kPa. Rate expression: 30 + 14 × 1.5 = 51 kPa."
        " The pressure is the lesser, 51 kPa [1].",
        "outside-stated-scope",
    ),
    "an exclusion that names a formula by its symbol": (
        "A load holds at 118 °C for 30 min in «saturated steam|a dry-heat oven». What is F0?",
        ["F0 = t × 10^((T − 121.1)/10), with t in minutes and T in °C. F0 shall not be used for dry heat."],
        "F0 = 30 × 10^((118 − 121.1) / 10) = 14.7 min [1].",
        "outside-stated-scope",
    ),
    "an excluded situation in other words": (
        "A sand slope with φ = 34° stands at 22°«|, and groundwater seeps out over the whole face». What is its factor"
        " of safety?",
        ["The factor of safety is tan φ / tan β. This shall not be used where seepage reaches the slope face."],
        "F = tan 34° / tan 22° = 1.67 [1].",
        "outside-stated-scope",
    ),
    "a deduction in the passive, and leave that is refused": (
        "A barge has a solid GM of 0.75 m and one slack tank. What is the effective GM, and may it be towed?",
        [
            "A free-surface correction of 0.22 m shall be deducted from the solid GM for each slack tank.",
            "The tow may proceed only if the effective GM is at least 0.60 m.",
        ],
        "The effective GM = 0.75 «−|+» 0.22 = «0.53|0.97» m [1]. That is «less|more» than the 0.60 m required [2],"
        " so the barge may «not |»be towed.",
        "misentered-value",
    ),
    "a nameless formula outside its range": (
        "The charge is 16 kg and the house is «200|480» m away. What peak particle velocity is predicted?",
        [
            "PPV in mm/s is 1140 × SD^(−1.6), where the scaled distance SD is distance in m divided by the square root"
            " of charge in kg. The law was fitted for SD from 15 to 80 and is not valid outside that range."
        ],
        "SD = «200|480» / √(16) = «50|120» [1]. PPV = 1140 × «50|120»^(−1.6) = «2.18|0.537» mm/s.",
        "condition-not-met",
    ),
    "an idealisation whose condition nothing tests": (
        "A generator, largest dimension «2|12» m, gives 78 dB(A) at 7 m. What is the level 56 m away?",
        [
            "For a point source, L2 = L1 − 20·log10(r2/r1). A source may be treated as a point only if both distances"
            " are at least three times its largest dimension."
        ],
        "«The nearer distance of 7 m is more than 3 × 2 = 6 m, so the|The» generator is a point source [1]."
        " L2 = 78 − 20 × log10(56 / 7) = 59.9 dB(A).",
        None,
    ),
    "a limit that is named after its value": (
        "A slope stands at «22|27»°. Does it satisfy the specification?",
        ["The only requirement is that the slope angle shall be checked against 25°, the steepest allowed for plant."],
        "The «22|27»° slope is flatter than the 25° limit [1]. The slope satisfies the specification.",
        "decision-reversed",
    ),
    "an offset that the rule halves": (
        "A 400 mm square column stands on a slab with d = 200 mm. What is the punching perimeter?",
        ["The critical perimeter lies at d/2 from each column face."],
        "The side is 400 + «|2 × »200 = «600|800» mm, so the perimeter is 4 × «600|800» = «2400|3200» mm [1].",
        "unchecked-requirement",
    ),
    "a pressure that the limit adds": (
        "A main carries water (1,000 kg/m³) at 1.1 m/s, with a working pressure of 6.5 bar. The wave speed is"
        " «750|1,050» m/s. Is the peak pressure within the rating?",
        ["The pressure rise is ρ a V.", "Working pressure plus surge shall not exceed 16 bar."],
        "The pressure rise is 1,000 × «750|1,050» × 1.1 = «825,000|1,155,000» Pa, or «8.25|11.55» bar [1]. "
        "The peak pressure is «6.5 + 8.25 = 14.75|11.55» bar. This is within 16 bar [2].",
        "unchecked-requirement",
    ),
    "the greater of two shares, and one is worked": (
        "Five tanks of 12,000 L each stand in a bund that holds 14,500 L. Is the bund large enough?",
        ["A bund shall hold «at least|the greater of» 110% of the largest tank«| and 25% of the total capacity»."],
        "The bund must hold 1.10 × 12,000 = 13,200 L [1]. With 14,500 L available, it is large enough.",
        None,
    ),
    "a second floor": (
        "A building has Sds = 1.2 and a computed coefficient of «0.08|0.03». Is the coefficient acceptable?",
        ["The coefficient shall be not less than 0.044 × Sds or 0.01."],
        "The minimum is 0.044 × 1.2 = 0.0528 [1]. The coefficient of «0.08|0.03» is above it, so it is acceptable.",
        "decision-reversed",
    ),
    "an answer ahead of its working": (
        "A 12 V supply feeds a 4 ohm heater. What power does it draw?",
        ["The power is V² / R."],
        "**«36|48» W.** The power is 12² / 4 = 36 W [1].",
        None,
    ),
    "a limit that an item requires": (
        "A pump gives «14|11» L/s. Is that enough?",
        ["The pump shall deliver at least 12 L/s."],
        "The pump gives «14|11» L/s, more than the 12 L/s that Evidence 1 requires. It is enough.",
        "decision-reversed",
    ),
    "a level at a reference distance": (
        "A fan gives 80 dB at 1 m. What is the level at 10 m?",
        ["The level falls by 20 log10(r2 / r1) with distance."],
        "The level is 80 − «20|10» × log10(10 / 1) = «60|70» dB [1].",
        "departs-from-formula",
    ),
    "a scope of one, and a case with two": (
        "A client in one region calls a replica in «the same|a different» region. What is the delay of 3 calls?",
        ["Calls take 2 ms each. This figure holds only within one region."],
        "The delay is 3 × 2 = 6 ms [1].",
        "outside-stated-scope",
    ),
    "a loss entered as a gain": (
        "A radio sends 20 dBm through an antenna with a gain of 14 dBi and a feeder with a loss of"
        " 2.5 dB. What is the EIRP?",
        ["The EIRP follows from the power, the antenna and the feeder."],
        "The EIRP is 20 + 14 «−|+» 2.5 = «31.5|36.5» dBm [1].",
        "misentered-value",
    ),
    "a negative level with the digits of a count": (
        "A link with four connector pairs loses 10.3 dB in all. What is the lowest received power?",
        ["Launch power is between −4.0 dBm and 0 dBm."],
        "The received power is «−4.0|4.0» − 10.3 = «−14.3|−6.3» dBm [1].",
        "misentered-value",
    ),
    "a rate and its quantity, both idle": (
        "A 1,200 ft² classroom holds 40 people. What outdoor airflow does it need?",
        ["A classroom needs 7.5 cfm per person and 0.06 cfm per ft²."],
        "The airflow is 40 × 7.5« + 1200 × 0.06|» = «372|300» cfm [1].",
        None,
    ),
    "a size with its point misplaced": (
        "A leg load of 18 kN stands on a board 450 mm by 450 mm. Is the ground pressure acceptable?",
        ["The allowable bearing pressure is 100 kPa."],
        "The area is «0.450|4.50» × 0.450 = «0.2025|2.025» m². The pressure is 18 / «0.2025|2.025» ="
        " «88.9|8.89» kPa, below 100 kPa [1].",
        "untraced-number",
    ),
    "the end of a range that the evidence does not name": (
        "Diametral interference = 0.085 mm minimum, 0.130 mm maximum. How far must the hub grow?",
        ["The growth is the maximum interference plus a clearance of 0.100 mm."],
        "The growth is «0.130|0.085» + 0.100 = «0.230|0.185» mm [1].",
        None,
    ),
    "a rating beyond its range, derated or not": (
        "The site is at an altitude of 2,200 m. What can the generator deliver there?",
        [
            "The rating is 500 kW at altitudes up to 1,000 m.",
            "Above 1,000 m the altitude factor is 1 less 0.01 for every further 100 m.",
        ],
        "«The altitude factor is 1 − 0.01 × (2,200 − 1,000) / 100 = 0.88 [2]. |»It can deliver"
        " «500 × 0.88 = 440|500» kW [1].",
        None,
    ),
    "a derating factor that raises the rating": (
        "The site is at an altitude of 2,200 m. What can the generator deliver there?",
        [
            "The rating is 500 kW at altitudes up to 1,000 m.",
            "Above 1,000 m the altitude factor is 1 less 0.01 for every further 100 m.",
        ],
        "The altitude factor is 1 − 0.01 × (2,200 − 1,000) / 100 = 0.88 [2]. It can deliver"
        " 500 «× 0.88 = 440|/ 0.88 = 568» kW [1].",
        "condition-not-met",
    ),
    "a balance in words, solved for one term": (
        "The net head must be 48 m. The pipe has a friction loss of 3.5 m, and a booster adds 6.5"
        " m. What gross head is needed?",
        ["The net head equals the gross head, minus the friction loss, plus the booster head."],
        "The gross head is 48 «+|−» 3.5 − 6.5 = «45|38» m [1].",
        "misentered-value",
    ),
    "a headwind that helps": (
        "A drone flies 36 km at an airspeed of 60 km/h into a 15 km/h headwind. Is the endurance enough?",
        ["The flight time shall not exceed 55 min."],
        "The ground speed is 60 «−|+» 15 = «45|75» km/h. The time is 60 × 36 / «45|75» = «48|28.8»"
        " min, within 55 min [1]. OK.",
        "misentered-value",
    ),
    "a divisor that multiplies": (
        "The crop uses 150 m³ of net water. How much must be pumped?",
        ["The gross volume is the net water divided by an efficiency of 0.85."],
        "The gross volume is 150 «/|×» 0.85 = «176.5|127.5» m³ [1].",
        "departs-from-formula",
    ),
    "a negative grade in a difference": (
        "A +3.5% grade meets a −2.5% grade. What is the algebraic difference?",
        ["The algebraic difference is taken between the two grades."],
        "The algebraic difference is 3.5 − «(−2.5)|2.5» = «6.0|1.0»% [1].",
        "misentered-value",
    ),
    "a lost coefficient that looks like a unit": (
        "A shaft of diameter 50 mm carries a torque of 900 N·m. What is the force on the key?",
        ["The tangential force is F = 2T/d."],
        "F = «2 × |»900000 / 50 = «36,000|18,000» N [1].",
        None,
    ),
    "a natural logarithm for a common one": (
        "A load adds 45 kPa to a 4.0 m layer with an initial stress of 70 kPa. What is the settlement?",
        ["S = C_c H/(1 + e_0) × log10((σ_0 + Δσ)/σ_0).", "The clay has e_0 = 1.10 and C_c = 0.36."],
        "The ratio is (70 + 45) / 70 = 1.643. S = 0.36 × 4000 / (1 + 1.10) × «log10|ln»(1.643) = «148|340» mm [1, 2].",
        "departs-from-formula",
    ),
    "an unnamed diameter squared whole": (
        "What is the area of a 1.8 m canopy?",
        ["A canopy's size is its projected diameter."],
        "The area is π × 1.8²« / 4|» = «2.54|10.2» m² [1].",
        "departs-from-formula",
    ),
    "formulas for two strokes": (
        "A cylinder with an 80 mm bore and a 45 mm rod works by retracting. What is the working area?",
        ["On the extend stroke the area is π·D²/4. On the retract stroke the area is π·(D² − d²)/4."],
        "The working area is π × «(80² − 45²)|80²» / 4 = «3436|5027» mm² [1].",
        None,
    ),
    "two values after an inner preposition": (
        "The flight is «by day|at night» and takes 2.5 h. How long must the fuel last?",
        [
            "A flight may begin only with fuel to arrive and then fly for at least 30 minutes by"
            " day or 45 minutes at night."
        ],
        "The reserve is 30 minutes, or 0.5 h [1]. The fuel must last 2.5 + 0.5 = 3.0 h.",
        "wrong-row",
    ),
    "a cell keyed by two labels": (
        "A wall of Category II blocks under Class 2 control has a strength of 6.0 MPa. What is its design strength?",
        [
            "The strength is divided by the partial factor.\n\n| Units | Class 1 control | Class 2"
            " control |\n|---|---|---|\n"
            "| Category I | 2.3 | 2.7 |\n| Category II | 2.6 | 3.2 |\n\nEnd of table."
        ],
        "The design strength is 6.0 / «3.2|2.6» = «1.875|2.31» MPa [1].",
        "wrong-row",
    ),
    "the milder end of a range": (
        "The drawing gives an interference between 0.07 mm and 0.11 mm. How far must the bore grow?",
        ["The bore shall grow by the largest interference plus a clearance of 0.05 mm."],
        "The bore must grow by «0.11|0.07» + 0.05 = «0.16|0.12» mm [1].",
        "unchecked-requirement",
    ),
    "one mount taken for all": (
        "A 240 kg fan sits on four mounts, each of stiffness 45 kN/m. What is the natural frequency?",
        ["The natural frequency is f = sqrt(k/m)/(2π), with k the total stiffness."],
        "The frequency is f = sqrt(«4 × |»45000 / 240) / (2 × π) = «4.36|2.18» Hz [1].",
        "unused-factor",
    ),
    "a size that is tried in the working": (
        "A converter has a 3.3 V reference, and its step must not exceed 0.4 mV. What is the smallest word length?",
        ["The step of an N-bit converter is V_ref / 2^N.", "The family is offered with 10, 12, 14 and 16 bits."],
        "At 14 bits the step is 3300 / 2^14 = 0.201 mV, within 0.4 mV [1]. The smallest word length"
        " is «14|16» bits [2].",
        "wrong-selection",
    ),
    "a force named like an allowable stress": (
        "A sign takes a wind force of «14|18» kN. Can the posts, with a design resistance of 24 kN, carry it?",
        ["Wind forces shall be multiplied by a partial factor of 1.5."],
        "Fd = 1.5 × «14|18» = «21|27» kN [1]. «21|27» kN against a resistance of 24 kN: the posts can carry the force.",
        "decision-reversed",
    ),
    "a period between two times of day": (
        "The backup takes 4.5 h. Does it finish inside the window?",
        ["The backup window runs from 23:00 to «05:00|03:00»."],
        "The window is «6|4» h long [1], so yes, the 4.5 h backup finishes in time.",
        "decision-reversed",
    ),
    "the item for this case put by": (
        "A «horizontal|vertical» pane weighs 220 N. What holding force is needed?",
        [
            "For a horizontal workpiece, the holding force is the weight multiplied by 1.5.",
            "For a vertical workpiece, the holding force is the weight multiplied by 3.5.",
        ],
        "The holding force is 1.5 × 220 = 330 N [1]. Item 2 is context only.",
        None,
    ),
    "a relief that needs a condition": (
        "The path needs a window of 14 MB. Window scaling is «|never »negotiated. Is a 16 MB window enough?",
        ["A window above 65,535 bytes can be used only if window scaling is negotiated."],
        "Window scaling allows a window of that size [1]. 16 MB > 14 MB, so the window is enough.",
        "outside-stated-scope",
    ),
    "a further demand put in a source's mouth": (
        "The gear starts at 20 °C and needs a rise of 123 K. Is that safe?",
        ["The gear shall not be heated above 160 °C."],
        "It reaches 20 + 123 = 143 °C, below the 160 °C limit [1], so it is safe."
        "«| The drawing also requires the gear to be held at 160 °C for an hour before fitting [1].»",
        "untraced-remark",
    ),
    "a further property after the verdict": (
        "A cable drops 9.6 V of 230 V. Is the drop within the limit?",
        ["The drop shall not exceed 5%."],
        "The drop is 100 × 9.6 / 230 = 4.17% of 230 V, within the 5% limit [1]."
        "«| The cable is therefore also rated for current and protected against short circuit.»",
        None,
    ),
}

SOUND = {
    "designations with a point or a hyphen": (
        "What rate does one G.711 call need?",
        ["On a tier-1 link, a G.711 call sends 50 packets per second. Each packet is 218 bytes."],
        "One call needs 218 × 8 × 50 / 1000 = 87.2 kbit/s [1].",
    ),
    "a fitted result that is then converted": (
        "The head at a weir is 0.24 m. What is the flow?",
        ["Q = 1.365 × h^2.5, with h in m and Q in m³/s."],
        "Q = 1.365 × 0.24^2.5 = 0.0385 m³/s, or 38.5 L/s [1].",
    ),
    "a threshold shares its symbol with a given": (
        "W = 3200 kips, Cs = 0.24 and S1 = 0.40. Find the base shear.",
        ["V = Cs * W. A further minimum applies where S1 is 0.6 or more."],
        "S1 < 0.6, so no further minimum [1]. V = 0.24 * 3200 = 768 kips.",
    ),
    "a rival stated as a least value": (
        "The grades differ by 5.5%. What length is needed?",
        ["The length is K·A, where K is 39.", "Crest curves shall have K of at least 42."],
        "One source has K = 39 [1] and the other K = 42 [2], so the larger is used. The length is 42 × 5.5 = 231 m.",
    ),
    "a rule for the cases beyond a range": (
        "A 630 kVA transformer stands in a room at 50 °C. What is its capacity?",
        ["The nameplate rating holds up to 40 °C. Above that, capacity is reduced by 1% of nameplate for each °C."],
        "The capacity is 630 × (1 − 0.01 × (50 − 40)) = 567 kVA [1].",
    ),
    "a formula that leads from one state to its opposite": (
        "The wet density is 2.09 t/m³ at a moisture content of 11.5%. What is the density without the water?",
        ["Dry density is wet density divided by (1 + w)."],
        "Dry density = 2.09 / (1 + 0.115) = 1.874 t/m³ [1].",
    ),
    "a rule whose subject the question denies": (
        "The panel draws 2.4 A in alarm. It is not a voice evacuation system. What charge does the alarm take?",
        ["The supply shall run the alarm for 5 minutes. Voice evacuation systems need 15 minutes in alarm."],
        "The charge is 2.4 * 5 / 60 = 0.2 Ah [1].",
    ),
    "a rule for the opposite kind": (
        "A wet-pipe system needs 0.20 gpm/ft² over 1500 ft². What is the demand?",
        ["The demand is the density times the area.", "For dry-pipe systems the area shall be increased by 30%."],
        "The demand is 0.20 × 1500 = 300 gpm [1]. The system is wet, so the area is not increased [2].",
    ),
    "a denial after its subject": (
        "The road is where snow and ice do not occur, and is 7.5 m wide. What is the greatest crossfall?",
        ["The superelevation is 0.08 on roads free of snow and ice. Where snow and ice are common it is 0.06."],
        "The crossfall is 0.08 × 7.5 = 0.60 m [1].",
    ),
    "the term of a lesser-of rule that does not govern": (
        "A beam has d = 22 in and stirrups at 8 in. Is the spacing acceptable?",
        ["The spacing shall not exceed the lesser of d/2 and 24 in."],
        "The spacing limit is 22 / 2 = 11 in, and 8 in is within it [1]. The spacing is acceptable.",
    ),
    "a conversion with the digits of a limit": (
        "A tank holds 450 m³ at a flow of 300 m³/h and a residual of 1.2 mg/L. Does it achieve the required CT?",
        ["CT is the residual multiplied by the contact time.", "The works shall achieve a CT of at least 60 mg·min/L."],
        "The time is 60 × 450 / 300 = 90 min. CT = 1.2 × 90 = 108 mg·min/L [1], which meets the"
        " required 60 mg·min/L [2].",
    ),
    "a circumstance after a limit in words": (
        "The sense resistor is 150 ohm and Vref = 3.3 V. The alarm current is 21.5 mA. Is the input acceptable?",
        ["The ADC input shall stay below Vref at the alarm current."],
        "Input at alarm current = 0.0215 * 150 = 3.225 V < 3.3 V [1]. It is acceptable.",
    ),
    "a thread size for a diameter": (
        "M16 bolts take a preload of 68.3 kN. What is the tightening torque?",
        ["T = K·F·d, where d is the nominal diameter and K = 0.18."],
        "The tightening torque is 197 N·m [1].",
    ),
    "a question that asks for a thing not to happen": (
        "The watchdog counts 4096 cycles at 47 kHz, and the longest gap is 78 ms. Is it sure not to fire?",
        ["The timeout is the cycle count divided by the frequency."],
        "The timeout is 4096 / 47 kHz = 87.1 ms [1]. That is longer than 78 ms, so it will not fire.",
    ),
}


@pytest.mark.parametrize("kind", TOLD_APART)
def test_twins_are_told_apart(kind):
    assert_only_the_sound_twin_passes(*TOLD_APART[kind])


@pytest.mark.parametrize("kind", SOUND)
def test_sound_work_passes(kind):
    reviewed = review_case(*SOUND[kind])
    assert reviewed.verdict == "PASS", reviewed
